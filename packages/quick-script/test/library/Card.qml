// A control of a library, built from named parts.
import QtQuick 2.15

Row {
    Rectangle { id: separator; width: 2; height: 10 }
    Rectangle { id: closer; width: 10; height: 10; MouseArea { anchors.fill: parent } }
}
