// As many rows of a label, a field and a button as the argument says.
import QtQuick
import QtQuick.Controls.Basic

Window {
    width: 500
    height: 400
    visible: true

    Flickable {
        anchors.fill: parent
        contentHeight: rows.height

        Column {
            id: rows

            Repeater {
                model: Number(Qt.application.arguments.slice(-1)[0])

                Row {
                    Label { text: "Name " + index; width: 90 }
                    TextField {}
                    Button { text: "Save " + index }
                }
            }
        }
    }
}
