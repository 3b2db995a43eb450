package install

import "syscall"

// serverAttributes keeps Ctrl-C from JupyterLab, which it would stop without
// tidying up; Serve asks it to quit instead. So does Linux if bvtlab is killed.
func serverAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
