// A dashboard with planted faults, each marked FAULT. clean.qml is the same dashboard without them.
import QtQuick

Window {
    id: root

    property bool signedIn: false
    property int unread: 0

    title: "Dashboard with faults"
    width: 480
    height: 400
    visible: true
    color: "#0f172a"

    Text { id: heading; x: 20; y: 16; text: "Dashboard"; color: "#f8fafc"; font.pixelSize: 22 }

    Image { id: logo; x: 428; y: 14; width: 32; height: 32; source: "lgoo.png" } // FAULT: misspelt file

    Rectangle {
        id: account

        x: 20; y: 60; width: 210; height: 60; radius: 8; color: "#1e293b"
        visible: root.signedIn // FAULT: nothing signs in

        Text { id: greeting; anchors.centerIn: parent; text: "Welcome back"; color: "#e2e8f0" }
    }

    Rectangle {
        id: inbox

        x: 250; y: 60; width: 210; height: 60; radius: 8; color: "#1e293b"
        opacity: root.unread / 10 // FAULT: 0 with no mail

        Text { id: mail; anchors.centerIn: parent; text: root.unread + " unread"; color: "#e2e8f0" }
    }

    Item {
        id: meter // FAULT: no size

        x: 20; y: 135

        Rectangle { id: level; anchors.fill: parent; radius: 4; color: "#34d399" }
    }

    Rectangle {
        id: news

        x: 20; y: 160; width: 210; height: 60; radius: 8; color: "#1e293b"
        clip: true

        Text { id: headline; x: 12; y: 80; text: "All systems normal"; color: "#e2e8f0" } // FAULT: below the clip
    }

    Rectangle { id: save; x: 250; y: 160; width: 100; height: 60; radius: 8; color: "#38bdf8" }
    Rectangle { id: banner; x: 240; y: 150; width: 220; height: 80; color: "#334155" } // FAULT: covers save

    Text { id: version; x: root.width + 20; y: 376; text: "Version 2.1"; color: "#64748b" } // FAULT: + for -

    Rectangle {
        id: badge

        x: 140; y: 20; height: 20; radius: 10; color: "#fb923c"
        width: badgeText.width + 1 // FAULT: each width depends on the other

        Text { id: badgeText; width: badge.width; text: "new" }
    }

    Text { id: clock; x: 200; y: 22; text: settings.time; color: "#94a3b8" } // FAULT: no such id

    Grid {
        id: chart

        x: 20; y: 240; columns: 20; spacing: 2

        Repeater {
            model: 100

            Rectangle { width: 20; height: 20; radius: 10; color: "#818cf8"; clip: true; opacity: 0.8 } // FAULT: heavy
        }
    }
}
