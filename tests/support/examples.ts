import { compile, inProject } from "./hub.ts";

export const TASKS = inProject("examples/pyqt-tasks/tasks.py");
export const THERMOSTAT = inProject("examples/qml-thermostat/thermostat.qml");
export const BILL_SOURCE = inProject("examples/cpp-bill/bill.cpp");

export const buildBill = () => compile(BILL_SOURCE, { packages: ["Qt6Widgets"] });
