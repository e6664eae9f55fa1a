package engine

// Version is the release of RadLabel.
const Version = "0.1.0"
