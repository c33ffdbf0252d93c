// What the AVX2 and AVX-512 kernels share. DI is the expander and SI its nodes.

// A node is 128 bytes, so a childKey without its low 7 bits is the parent's offset.
#define NODE_TILES (node_position+position_tiles)
#define NODE_STATE (node_position+position_state)
#define NODE_LEFT  (node_position+position_left)
#define NODE_BLANK (node_position+position_blank)

#define KEY     (expander_vector+vectorScratch_key)
#define LOW     (expander_vector+vectorScratch_low)
#define HIGH    (expander_vector+vectorScratch_high)
#define RISEN   (expander_vector+vectorScratch_risen)
#define WORDS   (expander_vector+vectorScratch_words)
#define ORDERS  (expander_vector+vectorScratch_orders)
#define BLANKS  (expander_vector+vectorScratch_blanks)

// PREFETCH starts to load the word of child CX+i from the tables at R10.
#define PREFETCH(i) \
	MOVL       (WORDS+4*i)(DI)(CX*4), AX \
	PREFETCHT0 (R10)(AX*4)

// PREFETCH_WORDS does that for all DX children. A prefetch never faults, so it may go past the last.
#define PREFETCH_WORDS \
	XORL CX, CX \
prefetch: \
	PREFETCH(0); PREFETCH(1); PREFETCH(2); PREFETCH(3) \
	ADDQ $4, CX \
	CMPQ CX, DX \
	JLT  prefetch

// CHILD starts on child CX, whose position is in the list R8. It puts the parent
// in R10, the new node in R11, the tile in R12 and the move in R13.
#define CHILD \
	MOVL KEY(DI)(CX*4), R10 \
	MOVL R10, R12 \
	MOVL R10, R13 \
	ANDL $-128, R10 \
	ADDQ SI, R10 \
	ANDL $31, R12 \
	SHRL $5, R13 \
	ANDL $3, R13 \
	MOVL (R8)(CX*4), R11 \
	SHLQ $7, R11 \
	ADDQ SI, R11

// FINISH writes all of that node but its placements. R9 is the pruner.
#define FINISH \
	VMOVDQU NODE_TILES(R10), Y1 \
	VMOVDQU Y1, NODE_TILES(R11) \
	MOVBLZX NODE_BLANK(R10), AX \
	MOVB    R12, NODE_TILES(R11)(AX*1) \
	SUBL    expander_steps(DI)(R13*4), AX \
	MOVB    AX, NODE_BLANK(R11) \
	\
	MOVWLZX NODE_STATE(R10), AX \
	LEAQ    (R13)(AX*4), AX \
	MOVWLZX (R9)(AX*2), AX \
	MOVW    AX, NODE_STATE(R11) \
	MOVWLZX NODE_LEFT(R10), AX \
	DECL    AX \
	MOVW    AX, NODE_LEFT(R11) \
	\
	MOVL    LOW(DI)(CX*4), AX \
	MOVL    HIGH(DI)(CX*4), BX \
	MOVL    AX, node_slack(R11) \
	MOVL    BX, (node_slack+4)(R11) \
	\
	MOVQ    node_digit(R10), AX \
	IMULQ   AX, R13 \
	ADDQ    node_path(R10), R13 \
	SHLQ    $2, AX \
	MOVQ    R13, node_path(R11) \
	MOVQ    AX, node_digit(R11)

// The moves in a childKey, alphabetically last first.
DATA  moveKeys<>+0(SB)/8, $0x0000004000000060
DATA  moveKeys<>+8(SB)/8, $0x0000000000000020
GLOBL moveKeys<>(SB), RODATA|NOPTR, $16
