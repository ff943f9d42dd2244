// A thermostat in Qt Quick. It knows nothing of qt-mcp-hub.
import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts

Window {
    id: root

    property int target: 20
    readonly property int room: 20
    readonly property color accent: target > room ? "#fb923c" : target < room ? "#38bdf8" : "#34d399"

    component Pill: Button {
        id: pill

        Layout.fillWidth: true
        Layout.preferredWidth: 1
        implicitHeight: 44
        background: Rectangle { radius: 22; color: pill.down ? "#3b4a66" : "#26324a" }
        contentItem: Text {
            text: pill.text
            color: "#e2e8f0"
            font.pixelSize: 15
            horizontalAlignment: Text.AlignHCenter
            verticalAlignment: Text.AlignVCenter
        }
    }

    title: "Thermostat"
    width: 400
    height: 440
    visible: true
    color: "#111827"

    ColumnLayout {
        anchors { fill: parent; margins: 24 }
        spacing: 16

        Text { id: heading; text: "Living room"; color: "#f8fafc"; font { pixelSize: 24; bold: true } }

        Rectangle {
            id: dial

            Layout.alignment: Qt.AlignHCenter
            implicitWidth: 230
            implicitHeight: 230
            radius: width / 2
            color: "#1b2438"
            border { width: 10; color: root.accent }

            Text {
                id: reading

                anchors.centerIn: parent
                text: root.target + "°"
                color: "#f8fafc"
                font.pixelSize: 72
            }
        }

        Text {
            id: status

            Layout.alignment: Qt.AlignHCenter
            text: root.target === root.room ? "Holding" : (root.target > root.room ? "Heating" : "Cooling") + " to " + root.target + "°"
            color: root.accent
            font.pixelSize: 16
        }

        RowLayout {
            spacing: 12

            Pill { text: "Cooler"; onClicked: root.target-- }
            Pill { text: "Warmer"; onClicked: root.target++ }
        }
    }
}
