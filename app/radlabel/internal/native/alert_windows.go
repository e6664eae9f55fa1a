package native

import "golang.org/x/sys/windows"

// Alert shows a message in the system's own box, and waits until it is closed.
func Alert(message string) {
	_, _ = windows.MessageBox(0, windows.StringToUTF16Ptr(message), windows.StringToUTF16Ptr(title),
		windows.MB_OK|windows.MB_ICONWARNING|windows.MB_SETFOREGROUND)
}
