// The entry of this package's WebAssembly module.
