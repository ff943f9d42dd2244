// A list whose delegates each call a slow function, and a button that does little. It shows how long the function took.
import QtQuick 2.15
import QtQuick.Controls 2.15

ApplicationWindow {
    id: window

    readonly property var spent: ({ ms: 0 })

    function price(cents) {
        const start = Date.now()
        let sum = 0
        for (let round = 0; round < 1000000; ++round)
            sum += Math.sqrt(round + cents)
        spent.ms += Date.now() - start
        return (cents / 100).toFixed(2)
    }

    width: 320
    height: 480
    visible: true
    title: "Stutters"

    header: Row {
        Button {
            text: "Fill"
            onClicked: {
                list.model = 0
                window.spent.ms = 0
                list.model = 12
                list.forceLayout()
                status.text = "took " + window.spent.ms + " ms"
            }
        }
        Button { text: "Clean"; onClicked: status.text = "took 0 ms" }
        Label { id: status; objectName: "status"; text: "ready" }
    }

    ListView {
        id: list
        objectName: "list"
        anchors.fill: parent
        delegate: Row {
            height: 30
            Label { text: "Item " + index + ": " }
            Label { text: window.price(199 + 100 * index) }
        }
    }
}
