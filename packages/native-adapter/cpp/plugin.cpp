// The generic plugin, which Qt loads when QT_QPA_GENERIC_PLUGINS names it. Untested on Windows and macOS.
#include <QtGui/QGenericPlugin>

extern "C" void qt_mcp_start(const char *recordFolder);

class BridgePlugin : public QGenericPlugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID QGenericPluginFactoryInterface_iid FILE "plugin.json")

public:
    QObject *create(const QString &, const QString &) override {
        // The Python bridge sets this while a Python program creates its application object.
        if (!qEnvironmentVariableIsSet("QT_MCP_PYTHON_BRIDGE"))
            qt_mcp_start(nullptr);
        return new QObject;
    }
};

#include "plugin.moc"
