// Rows of a label, a field and a button. The last two arguments: the megabytes of text in an editor, and the rows.
import QtQuick
import QtQuick.Controls.Basic

Window {
    width: 500
    height: 400
    visible: true

    Loader {
        readonly property int megabytes: Number(Qt.application.arguments.slice(-2)[0])

        x: 400
        active: megabytes > 0
        sourceComponent: TextEdit {
            width: 100
            height: 100
            clip: true
            textFormat: TextEdit.PlainText
            text: ("x".repeat(999) + "\n").repeat(parent.megabytes * 1000)
        }
    }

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
