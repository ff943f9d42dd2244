// Starts a bridge that is linked into the application, if a hub or the user asks for it.
#include <QtCore/QCoreApplication>

extern "C" void qt_mcp_start(const char *recordFolder);

static void startLinkedBridge() {
    const bool asked =
        qEnvironmentVariableIsSet("QT_MCP_RECORD_DIR") || qEnvironmentVariableIsSet("QT_MCP_BRIDGE_PORT");
    if (!asked || qEnvironmentVariableIsSet("QT_MCP_PYTHON_BRIDGE"))
        return;
    // Qt reads this next, and would load a second bridge.
    qunsetenv("QT_LOAD_TESTABILITY");
    // The application object is still being constructed.
    QCoreApplication *application = QCoreApplication::instance();
    const auto start = [application] {
        if (application->inherits("QGuiApplication"))
            qt_mcp_start(nullptr);
    };
    QMetaObject::invokeMethod(application, start, Qt::QueuedConnection);
}

Q_COREAPP_STARTUP_FUNCTION(startLinkedBridge)
