// A DLL for windows.c.

__declspec(dllexport) int exported_data = 4, also_exported[2] = {7, 8};
__declspec(dllexport) int exported_function(int value) { return value + exported_data; }
