// What the AVX2 and AVX-512 kernels share. Throughout, DI is the expander, SI the
// first parent's place in the stack, and CX counts children up to DX. The lanes
// past the last child hold rubbish, and load nothing.

// The offsets of a field's columns.
#define STACK(field) (expander_stack+4*const_stackRoom*(field))
#define CHILD(field) (expander_children+4*const_childRoom*(field))

#define KEYS    (expander_vector+vectorScratch_keys)
#define LOOKUPS (expander_vector+vectorScratch_lookups)

// The moves of a key, alphabetically last first.
DATA  moveKeys<>+0(SB)/8, $0x0000004000000060
DATA  moveKeys<>+8(SB)/8, $0x0000000000000020
GLOBL moveKeys<>(SB), RODATA|NOPTR, $16
