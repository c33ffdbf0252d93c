//go:build !purego

// The kernels of kernels.go with AVX-512. Together they make the same nodes as
// those in Go, and a test holds them to that.

#include "go_asm.h"
#include "textflag.h"
#include "kernels_amd64.h"

#define WIDE(column) (layer_vector+vectorLayer_wide+column)

// SPLAT puts a constant in every lane.
#define SPLAT(constant, into) \
	MOVL         $(constant), AX \
	VPBROADCASTD AX, into

// COLUMN looks up the low five bits of each lane in a column of 32.
#define COLUMN(offset, base, index, into) \
	VMOVDQU32 (offset)(base), into \
	VPERMT2D  (offset+64)(base), index, into

// LANES sets K7 to the lanes that hold children, with CX done of DX.
#define LANES \
	MOVQ    DX, AX \
	SUBQ    CX, AX \
	MOVL    $16, R11 \
	CMPQ    AX, R11 \
	CMOVQGT R11, AX \
	MOVL    $-1, R11 \
	BZHIL   AX, R11, R11 \
	KMOVW   R11, K7

// The even numbers under 32, a byte each.
DATA  evens<>+0(SB)/8, $0x0e0c0a0806040200
DATA  evens<>+8(SB)/8, $0x1e1c1a1816141210
GLOBL evens<>(SB), RODATA|NOPTR, $16

// func generateAVX512(e *expander) int
//
// It takes one parent at a time, with a lane for each move.
TEXT ·generateAVX512(SB), NOSPLIT, $0-16
	MOVQ    e+0(FP), DI
	MOVQ    expander_nodes(DI), SI
	MOVQ    expander_parents(DI), R8
	MOVQ    (expander_parents+8)(DI), DX
	MOVQ    expander_pruner(DI), R9
	VMOVDQU moveKeys<>(SB), X6
	VPXOR   X7, X7, X7
	XORL    CX, CX // parents done
	XORL    BX, BX // children kept
	JMP     test

parent:
	MOVL    (R8)(CX*4), AX
	SHLL    $7, AX
	MOVWLZX NODE_STATE(SI)(AX*1), R10
	MOVBLZX NODE_BLANK(SI)(AX*1), R11
	SHLL    $6, R11

	// K1 has the moves that are legal and not redundant.
	VPMOVZXWD (R9)(R10*8), X0
	VPSHUFD   $0x1b, X0, X0
	VPTESTMD  (expander_exits+exits_legal)(DI)(R11*1), X0, K1

	// The tiles that they slide come from either half of the board.
	VMOVDQU      NODE_TILES(SI)(AX*1), X1
	VMOVDQU      (NODE_TILES+16)(SI)(AX*1), X2
	VPSHUFB      (expander_exits+exits_cells)(DI)(R11*1), X1, X1
	VPSHUFB      (expander_exits+exits_cells+16)(DI)(R11*1), X2, X2
	VPBROADCASTD AX, X3
	VPOR         X6, X3, X3
	VPTERNLOGD   $0xfe, X1, X2, X3 // X1 | X2 | X3

	VPCOMPRESSD  X3, K1, X3
	VPBROADCASTD node_slack(SI)(AX*1), X4
	VPBROADCASTD (node_slack+4)(SI)(AX*1), X5
	VMOVDQU      X3, KEY(DI)(BX*4)
	VMOVDQU      X4, LOW(DI)(BX*4)
	VMOVDQU      X5, HIGH(DI)(BX*4)
	VMOVDQU      X7, RISEN(DI)(BX*4)
	KMOVW        K1, AX
	POPCNTL      AX, AX
	ADDQ         AX, BX
	INCQ         CX

test:
	CMPQ CX, DX
	JLT  parent
	MOVQ BX, ret+8(FP)
	RET

// CELL takes one tile's cell out of the placements in Z6.
#define CELL(shift, into) \
	VPSRLD $(shift), Z6, into \
	VPANDD Z16, into, into

// LATER adds a weight to the orders in Z7 where a smaller tile comes later.
#define LATER(smaller, tile, weight) \
	VPCMPGTD tile, smaller, K1 \
	VPADDD   weight, Z7, K1, Z7

// SORT puts the lower of each lane in a and the higher in b.
#define SORT(a, b) \
	VMOVDQA32 a, Z8 \
	VPMINUD   b, a, a \
	VPMAXUD   b, Z8, b

// RANK adds the binomial of the i-th lowest cell to the ranks in Z0.
#define RANK(i, cell) \
	COLUMN(128*i, R9, cell, Z8) \
	VPADDD Z8, Z0, Z0

// KEEP appends the lanes of K2 to a column of the children.
#define KEEP(values, column) \
	VPCOMPRESSD values, K2, values \
	VMOVDQU32   values, column(DI)(BX*4)

// func admitAVX512(e *expander, l *layer, count int) int
//
// It makes several passes, 16 children at a time. Loads, arithmetic and prefetches
// have passes of their own, since they slow each other down when they are mixed.
// R8 is the layer, and Z9 has the keys. The lanes past the last child hold rubbish,
// and load nothing.
TEXT ·admitAVX512(SB), NOSPLIT, $0-32
	MOVQ e+0(FP), DI
	MOVQ l+8(FP), R8
	MOVQ count+16(FP), DX
	MOVQ expander_nodes(DI), SI
	LEAQ ·binomials(SB), R9
	SPLAT(31, Z16)
	SPLAT(3, Z17)
	SPLAT(0xc0000000, Z18)
	SPLAT(1, Z19)
	SPLAT(2, Z20)
	SPLAT(6, Z21)
	SPLAT(24, Z22)
	SPLAT(120, Z23)
	XORL CX, CX

fetch:
	// The parent's placement is at 32×parent+slot. It waits in the orders' column.
	LANES
	VMOVDQU32  KEY(DI)(CX*4), Z9
	COLUMN(WIDE(wideLayer_slot), R8, Z9, Z10)
	VPSRLD     $2, Z9, Z11
	VPANDND    Z11, Z16, Z11
	VPADDD     Z10, Z11, Z11
	VPXORD     Z6, Z6, Z6
	VPGATHERDD (SI)(Z11*4), K7, Z6
	VMOVDQU32  Z6, ORDERS(DI)(CX*4)

	ADDQ $16, CX
	CMPQ CX, DX
	JLT  fetch
	XORL CX, CX

place:
	// The blank goes where the tile was, and the tile takes a step.
	VMOVDQU32 KEY(DI)(CX*4), Z9
	VMOVDQU32 ORDERS(DI)(CX*4), Z6
	COLUMN(WIDE(wideLayer_shift), R8, Z9, Z10)
	VPSRLVD   Z10, Z6, Z11
	VPANDD    Z16, Z11, Z11
	VMOVDQU32 Z11, BLANKS(DI)(CX*4)
	COLUMN(WIDE(wideLayer_frame), R8, Z9, Z11)
	VPSRLD    $5, Z9, Z12
	VPANDD    Z17, Z12, Z12
	VPADDD    Z12, Z11, Z11
	COLUMN(expander_steps, DI, Z11, Z12)
	VPSLLVD   Z10, Z12, Z12
	VPADDD    Z12, Z6, Z6

	CELL(0, Z0)
	CELL(5, Z1)
	CELL(10, Z2)
	CELL(15, Z3)
	CELL(20, Z4)
	CELL(25, Z5)

	// The order goes under the two bits of the cost.
	VPANDD    Z18, Z6, Z7
	LATER(Z0, Z1, Z19)
	LATER(Z0, Z2, Z20); LATER(Z1, Z2, Z20)
	LATER(Z0, Z3, Z21); LATER(Z1, Z3, Z21); LATER(Z2, Z3, Z21)
	LATER(Z0, Z4, Z22); LATER(Z1, Z4, Z22); LATER(Z2, Z4, Z22); LATER(Z3, Z4, Z22)
	LATER(Z0, Z5, Z23); LATER(Z1, Z5, Z23); LATER(Z2, Z5, Z23); LATER(Z3, Z5, Z23); LATER(Z4, Z5, Z23)
	VMOVDQU32 Z7, ORDERS(DI)(CX*4)

	// A sorting network lines the cells up for their rank.
	SORT(Z0, Z5); SORT(Z1, Z3); SORT(Z2, Z4)
	SORT(Z1, Z2); SORT(Z3, Z4)
	SORT(Z0, Z3); SORT(Z2, Z5)
	SORT(Z0, Z1); SORT(Z2, Z3); SORT(Z4, Z5)
	SORT(Z1, Z2); SORT(Z3, Z4)
	RANK(1, Z1); RANK(2, Z2); RANK(3, Z3); RANK(4, Z4); RANK(5, Z5)
	VMOVDQU32 Z0, WORDS(DI)(CX*4)

	ADDQ $16, CX
	CMPQ CX, DX
	JLT  place

	MOVQ      expander_rooms(DI), R9
	MOVQ      expander_data(DI), R10
	VPMOVZXBD evens<>(SB), Z20
	VPADDD    Z19, Z20, Z21
	XORL      CX, CX

locate:
	// Z2 and Z0 are the first and the pockets of each rank's setRooms.
	LANES
	KSHIFTRW   $8, K7, K6
	VMOVDQU    WORDS(DI)(CX*4), Y2
	VMOVDQU    (WORDS+32)(DI)(CX*4), Y3
	VPXORD     Z0, Z0, Z0
	VPXORD     Z1, Z1, Z1
	VPGATHERDQ (R9)(Y2*8), K7, Z0
	VPGATHERDQ (R9)(Y3*8), K6, Z1
	VMOVDQA32  Z0, Z2
	VPERMT2D   Z1, Z20, Z2
	VPERMT2D   Z1, Z21, Z0

	// The word is first + room×stride + order/32.
	VPSRLVD   BLANKS(DI)(CX*4), Z0, Z0
	VPANDD    Z19, Z0, Z0
	VPADDD    Z2, Z0, Z0
	VMOVDQU32 KEY(DI)(CX*4), Z9
	COLUMN(WIDE(wideLayer_stride), R8, Z9, Z1)
	COLUMN(WIDE(wideLayer_first), R8, Z9, Z2)
	VPMULLD   Z1, Z0, Z0
	VPSRLD    $5, ORDERS(DI)(CX*4), Z1
	VPANDD    Z16, Z1, Z1
	VPADDD    Z2, Z1, Z1
	VPADDD    Z1, Z0, Z0
	VMOVDQU32 Z0, WORDS(DI)(CX*4)

	ADDQ $16, CX
	CMPQ CX, DX
	JLT  locate

	PREFETCH_WORDS

	SPLAT(0x40000000, Z17)
	SPLAT(0x80808080, Z18)
	XORL CX, CX
	XORL BX, BX // children kept

filter:
	// K1 has the costs that rise.
	LANES
	KMOVW      K7, K6
	VMOVDQU32  WORDS(DI)(CX*4), Z1
	VPXORD     Z0, Z0, Z0
	VPGATHERDD (R10)(Z1*4), K6, Z0
	VMOVDQU32  ORDERS(DI)(CX*4), Z1
	VPRORVD    Z1, Z0, Z0
	VPADDD     Z17, Z1, Z1
	VPSRLD     $31, Z1, Z1
	VPXORD     Z1, Z0, Z0
	VPTESTNMD  Z19, Z0, K1

	VMOVDQU32 KEY(DI)(CX*4), Z9
	VMOVDQU32 LOW(DI)(CX*4), Z2
	VMOVDQU32 HIGH(DI)(CX*4), Z3
	VMOVDQU32 RISEN(DI)(CX*4), Z4
	COLUMN(WIDE(wideLayer_low), R8, Z9, Z0)
	VPSUBD    Z0, Z2, K1, Z2
	COLUMN(WIDE(wideLayer_high), R8, Z9, Z0)
	VPSUBD    Z0, Z3, K1, Z3
	COLUMN(WIDE(wideLayer_slot), R8, Z9, Z0)
	VPSLLVD   Z0, Z19, Z0
	VPORD     Z0, Z4, K1, Z4

	// K2 has the children that every partition allows.
	VPANDD   Z2, Z3, Z0
	VPANDD   Z18, Z0, Z0
	VPCMPEQD Z18, Z0, K7, K2
	KEEP(Z9, KEY); KEEP(Z2, LOW); KEEP(Z3, HIGH); KEEP(Z4, RISEN)
	KMOVW    K2, AX
	POPCNTL  AX, AX
	ADDQ     AX, BX

	ADDQ $16, CX
	CMPQ CX, DX
	JLT  filter
	MOVQ BX, ret+24(FP)
	VZEROUPPER
	RET

// func fillAVX512(e *expander, positions []uint32)
//
// It takes one child at a time, with a lane for each slot.
TEXT ·fillAVX512(SB), NOSPLIT, $0-32
	MOVQ e+0(FP), DI
	MOVQ positions_base+8(FP), R8
	MOVQ expander_nodes(DI), SI
	MOVQ expander_pruner(DI), R9
	SPLAT(0x80000000, Z16)
	XORL CX, CX
	JMP  test

child:
	CHILD

	// The cost of each pattern with the tile falls by 1, and rises by 2 where it has risen.
	IMUL3L    $64, R12, AX
	IMUL3L    $64, R13, BX
	KMOVW     RISEN(DI)(CX*4), K1
	VMOVDQU32 expander_slotSteps(DI)(BX*1), Z0
	VPSLLVD   expander_slotShifts(DI)(AX*1), Z0, Z0
	VPSUBD    expander_slotCosts(DI)(AX*1), Z0, Z0
	VPADDD    Z16, Z0, K1, Z0
	VPADDD    node_placements(R10), Z0, Z0
	VMOVDQU32 Z0, node_placements(R11)

	FINISH
	INCQ CX

test:
	CMPQ CX, positions_len+16(FP)
	JLT  child
	VZEROUPPER
	RET
