package opengl

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>

// This is the only function that the bindings import from libGL. With it defined here, the program
// does not need that library in order to start, and so can say that it is missing.
__attribute__((visibility("hidden"))) void *glXGetProcAddress(const unsigned char *name) {
	static void *(*found)(const unsigned char *);
	if (!found) {
		void *library = dlopen("libGLX.so.0", RTLD_LAZY); // in GLFW's order
		found = dlsym(library ? library : dlopen("libGL.so.1", RTLD_LAZY), "glXGetProcAddressARB");
	}
	return found ? found(name) : 0;
}
*/
import "C"
