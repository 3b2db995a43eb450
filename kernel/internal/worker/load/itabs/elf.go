//go:build linux && cgo && !386 && !arm

package itabs

/*
#cgo LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
	Elf64_Addr base;
	const Elf64_Rela *next, *end;
	const Elf64_Sym *symbols;
	const char *names;
} relocations;

static relocations relocationsOf(const char *path) {
	relocations r = {0};
	struct link_map *map;
	void *handle = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
	if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map)) return r;
	size_t size = 0;
	r.base = map->l_addr;
	for (Elf64_Dyn *d = map->l_ld; d->d_tag != DT_NULL; d++) {
		// Some C libraries have added the base already.
		void *address = (void *)(d->d_un.d_ptr + (d->d_un.d_ptr < r.base ? r.base : 0));
		if (d->d_tag == DT_RELA) r.next = address;
		if (d->d_tag == DT_RELASZ) size = d->d_un.d_val;
		if (d->d_tag == DT_SYMTAB) r.symbols = address;
		if (d->d_tag == DT_STRTAB) r.names = address;
	}
	r.end = r.next + size / sizeof *r.next;
	return r;
}

static void *runtimeTables(void) { return dlsym(RTLD_DEFAULT, "runtime.itabTable"); }

// nextSlot returns the next word that holds the address of a table, or NULL.
static void *nextSlot(relocations *r) {
	while (r->next < r->end) {
		const Elf64_Rela *rela = r->next++;
		const char *name = r->names + r->symbols[ELF64_R_SYM(rela->r_info)].st_name;
		if (rela->r_addend == 0 && strncmp(name, "go:itab.", 8) == 0) return (void *)(r->base + rela->r_offset);
	}
	return NULL;
}
*/
import "C"

import (
	"slices"
	"unsafe"
)

// getitab returns the first table that the runtime came to know for the pair.
// Go keeps this function open to other packages.
//
//go:linkname getitab runtime.getitab
func getitab(inter, concrete unsafe.Pointer, canFail bool) *Table

// Unify points the library at path, which the runtime has just taken in, to the
// tables that came before its own. It must be linked with -z norelro.
func Unify(path string) {
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	relocations := C.relocationsOf(cPath)
	for p := C.nextSlot(&relocations); p != nil; p = C.nextSlot(&relocations) {
		slot := (**Table)(p)
		own := *slot
		if own == nil { // a variable that an initialiser has cleared
			continue
		}
		first := getitab(own.inter, own.concrete, true)
		if first == nil || first == own {
			continue
		}
		if first.hash != own.hash { // Type switches need it, and the runtime leaves it out.
			first.hash = own.hash
		}
		*slot = first
	}
}

// tableSet is a runtime.itabTableType: a hash table, in which entries has size elements.
type tableSet struct {
	size, _ int
	entries [1]*Table
}

// All returns the tables that values can have.
func All() []*Table {
	variable := (**tableSet)(C.runtimeTables())
	if variable == nil {
		return nil
	}
	set := *variable
	all := slices.Clone(unsafe.Slice(&set.entries[0], set.size))
	return slices.DeleteFunc(all, func(t *Table) bool { return t == nil || t.code[0] == 0 })
}
