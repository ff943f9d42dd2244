"""Shows a QML file, with a QGuiApplication alone. Usage: run.py BINDING FILE"""

import sys
from importlib import import_module

binding, file = sys.argv[1:3]
app = import_module(f"{binding}.QtGui").QGuiApplication(sys.argv)
engine = import_module(f"{binding}.QtQml").QQmlApplicationEngine(file)
sys.exit(app.exec() if engine.rootObjects() else 1)
