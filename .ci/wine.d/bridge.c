// A Windows program that runs the Linux program of its own name, since Debian has no Windows build of
// git, ssh-keygen or sh. Wine can start a Linux program, but gives it no pipe and no exit status.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static char *utf8(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, 0, 0, 0, 0);
    char *text = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, 0, 0);
    return text;
}

// Z:\a\b as /a/b. Not where it stands unquoted in a script: Git for Windows' sh fails on that too.
static char *for_linux(const wchar_t *wide) {
    char *text = utf8(wide), *to = text, before = '=';
    int in_path = 0;
    for (char *from = text; *from; before = *from++) {
        if (strchr("=\"'", before) && (!strncmp(from, "Z:\\", 3) || !strncmp(from, "Z:/", 3)))
            in_path = 1, from += 2;
        in_path &= !strchr("\"'", *from);
        *to++ = in_path && *from == '\\' ? '/' : *from;
    }
    *to = 0;
    return text;
}

static void copy(int from, int to) {
    char buffer[1 << 16];
    _setmode(from, _O_BINARY), _setmode(to, _O_BINARY);
    for (int size; (size = _read(from, buffer, sizeof buffer)) > 0;) _write(to, buffer, size);
}

int wmain(int count, wchar_t **words, wchar_t **variables) {
    char **line = calloc(count + 4096, sizeof *line), **next = line;
    *next++ = "/bin/sh", *next++ = "-c";
    *next++ = "exec <\"$1\" >\"$2\" 2>\"$3\"; shift 3; exec env -i \"$@\"", *next++ = "sh";
    wchar_t path[MAX_PATH], streams[3][MAX_PATH];
    GetEnvironmentVariableW(L"BRIDGE_STREAMS", path, MAX_PATH);
    for (int i = 0; i < 3; i++) {
        GetTempFileNameW(path, L"std", 0, streams[i]);
        *next++ = for_linux(streams[i]);
    }
    for (; *variables; variables++)
        if (**variables != '=') *next++ = for_linux(*variables);
    *next++ = "PATH=/usr/bin:/bin";
    GetModuleFileNameW(0, path, MAX_PATH);
    *wcsrchr(path, '.') = 0;
    *next++ = utf8(wcsrchr(path, '\\') + 1);
    int names_folder = 0;
    for (int i = 1; i < count; i++) {
        *next++ = for_linux(words[i]);
        names_folder |= !wcscmp(words[i], L"--show-toplevel") || !wcscmp(words[i], L"--show-superproject-working-tree");
    }

    int input = _wopen(streams[0], _O_WRONLY);
    if (!_isatty(0)) copy(0, input);
    _close(input);
    LONG (WINAPI *spawn)(char **, int) = (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    int status = spawn(line, TRUE);
    for (int i = 1; i < 3; i++) {
        int output = _wopen(streams[i], _O_RDONLY);
        // As Git for Windows writes a folder.
        if (i == 1 && names_folder && _filelength(output) > 0) _write(1, "Z:", 2);
        copy(output, i);
        _close(output);
    }
    for (int i = 0; i < 3; i++) DeleteFileW(streams[i]);
    return status;
}
