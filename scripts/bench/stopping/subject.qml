// It runs a function to step in.
import QtQuick

Window {
    id: root

    function stepping() {
        const title = "Groceries", names = ["tea", "jam", "rye"], prices = { tea: 3, jam: 5 }
        const point = Qt.point(3, 4), size = Qt.size(640, 480), rect = Qt.rect(1, 2, 3, 4), url = Qt.resolvedUrl(".")
        const owner = root, data = "raw", ratio = 0.5, done = false, tags = new Set([1]), pair = [1, 2]
        const nothing = null, empty = "", rows = [[1]]
        let steps = 0
        while (steps < 1000) {
            steps += 1 // @step
        }
    }

    visible: true
    Component.onCompleted: stepping()
}
