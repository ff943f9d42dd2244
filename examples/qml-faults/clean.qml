// The dashboard of faults.qml, with nothing wrong.
import QtQuick

Window {
    id: root

    property bool signedIn: true
    property int unread: 0

    title: "Dashboard"
    width: 480
    height: 400
    visible: true
    color: "#0f172a"

    Text { id: heading; x: 20; y: 16; text: "Dashboard"; color: "#f8fafc"; font.pixelSize: 22 }

    Image { id: logo; x: 428; y: 14; width: 32; height: 32; source: "logo.png" }

    Rectangle {
        id: account

        x: 20; y: 60; width: 210; height: 60; radius: 8; color: "#1e293b"
        visible: root.signedIn

        Text { id: greeting; anchors.centerIn: parent; text: "Welcome back"; color: "#e2e8f0" }
    }

    Rectangle {
        id: inbox

        x: 250; y: 60; width: 210; height: 60; radius: 8; color: "#1e293b"

        Text { id: mail; anchors.centerIn: parent; text: root.unread + " unread"; color: "#e2e8f0" }
    }

    Item {
        id: meter

        x: 20; y: 135; width: root.width - 40; height: 8

        Rectangle { id: level; anchors.fill: parent; radius: 4; color: "#34d399" }
    }

    Rectangle {
        id: news

        x: 20; y: 160; width: 210; height: 60; radius: 8; color: "#1e293b"

        Text { id: headline; x: 12; y: 20; text: "All systems normal"; color: "#e2e8f0" }
    }

    Rectangle { id: banner; x: 240; y: 150; width: 220; height: 80; color: "#334155" }
    Rectangle { id: save; x: 250; y: 160; width: 100; height: 60; radius: 8; color: "#38bdf8" }

    Text { id: version; x: root.width - width - 20; y: 376; text: "Version 2.1"; color: "#64748b" }

    Rectangle {
        id: badge

        x: 140; y: 20; height: 20; radius: 10; color: "#fb923c"
        width: badgeText.implicitWidth + 16

        Text { id: badgeText; anchors.centerIn: parent; text: "new" }
    }

    Text { id: clock; x: 200; y: 22; text: "09:41"; color: "#94a3b8" }

    Row {
        id: chart

        x: 20; y: 240; spacing: 10

        Repeater {
            model: 5

            Rectangle { width: 80; height: 110; color: "#818cf8" }
        }
    }
}
