// The library that the hub preloads under the name libqttestability.so. With QT_LOAD_TESTABILITY=1, QGuiApplication
// calls it. It links no Qt, so it does nothing in a shell, and asks the hub for the bridge that fits the Qt in use.
//
// It sends the paths of the loaded libraries, one a line, and an empty line. The hub answers with the path of the
// bridge and a line feed, or hangs up. If that library does not load, the reason goes back.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static void sendLine(int hub, const char *text) {
    TEMP_FAILURE_RETRY(send(hub, text, strlen(text), MSG_NOSIGNAL));
    TEMP_FAILURE_RETRY(send(hub, "\n", 1, MSG_NOSIGNAL));
}

static int sendLibrary(struct dl_phdr_info *library, size_t size, void *hub) {
    (void)size;
    char path[PATH_MAX];
    if (realpath(library->dlpi_name, path))
        sendLine(*(int *)hub, path);
    return 0;
}

static int receiveLine(int hub, char *line, size_t size) {
    for (size_t length = 0; length < size;) {
        const ssize_t count = TEMP_FAILURE_RETRY(recv(hub, line + length, size - length, 0));
        if (count <= 0)
            break;
        length += (size_t)count;
        if (line[length - 1] == '\n') {
            line[length - 1] = '\0';
            return 1;
        }
    }
    return 0;
}

static void startBridge(int hub, const char *path) {
    void *bridge = dlopen(path, RTLD_NOW);
    void (*start)(const char *) = bridge ? (void (*)(const char *))dlsym(bridge, "qt_mcp_start") : NULL;
    if (start)
        start(NULL);
    else
        sendLine(hub, dlerror());
}

__attribute__((visibility("default"))) void qt_testability_init(void) {
    const char *name = getenv("QT_MCP_LOADER_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    // The Python bridge sets the second variable while a Python program creates its application object.
    if (!name || getenv("QT_MCP_PYTHON_BRIDGE") || strlen(name) >= sizeof address.sun_path)
        return;
    strcpy(address.sun_path, name);
    int hub = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (hub < 0)
        return;
    // The hub's folder may be gone, and another user may have made one of its name.
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (TEMP_FAILURE_RETRY(connect(hub, (struct sockaddr *)&address, sizeof address)) == 0 &&
        getsockopt(hub, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid()) {
        dl_iterate_phdr(sendLibrary, &hub);
        sendLine(hub, "");
        char path[PATH_MAX];
        if (receiveLine(hub, path, sizeof path))
            startBridge(hub, path);
    }
    close(hub);
}
