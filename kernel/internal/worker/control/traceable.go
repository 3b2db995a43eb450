package control

// TraceableVariable names the environment variable that tells a worker to admit the kernel's debugger.
const TraceableVariable = "BVTLAB_TRACEABLE"
