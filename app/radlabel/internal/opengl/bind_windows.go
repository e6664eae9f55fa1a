package opengl

/*
#include <windows.h>

static PROC WINAPI lookUp(LPCSTR name) {
	PROC (WINAPI *found)(LPCSTR) = (void *)GetProcAddress(GetModuleHandleA("opengl32.dll"), "wglGetProcAddress");
	return found(name);
}

// This is the only function that the bindings import from opengl32.dll. With its slot filled here, the
// program does not import that library, so Windows does not load its own before ours can be chosen.
void *__imp_wglGetProcAddress = lookUp;
*/
import "C"
