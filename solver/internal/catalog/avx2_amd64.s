//go:build !purego

// The kernels of kernels.go with AVX2. They follow those for AVX-512, with
// vectors for masks and with permutations from vector.Packings to keep lanes.

#include "go_asm.h"
#include "textflag.h"
#include "kernels_amd64.h"

#define NARROW(column) (layer_vector+vectorLayer_narrow+column)(R8)

#define PATTERNS (expander_vector+vectorScratch_patterns)
#define FIRSTS   (expander_vector+vectorScratch_firsts)
#define STRIDES  (expander_vector+vectorScratch_strides)

// SPLAT puts a constant in every lane of a register, whose low half is also named.
#define SPLAT(constant, half, into) \
	MOVL         $(constant), AX \
	VMOVD        AX, half \
	VPBROADCASTD half, into

// The numbers of the lanes, a byte each.
DATA  lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

// What brings each slot's bit of a number to the top.
DATA  slotsToTop<>+0(SB)/8, $0x18191a1b1c1d1e1f
DATA  slotsToTop<>+8(SB)/8, $0x1011121314151617
GLOBL slotsToTop<>(SB), RODATA|NOPTR, $16

// LANES sets all bits in the lanes that hold children, with CX done of DX.
#define LANES(half, into) \
	MOVQ         DX, AX \
	SUBQ         CX, AX \
	VMOVD        AX, half \
	VPBROADCASTD half, into \
	VPMOVZXBD    lanes<>(SB), Y0 \
	VPCMPGTD     Y0, into, into

// func generateAVX2(e *expander) int
//
// It takes one parent at a time, with a lane for each move.
TEXT ·generateAVX2(SB), NOSPLIT, $0-16
	MOVQ    e+0(FP), DI
	MOVQ    expander_nodes(DI), SI
	MOVQ    expander_parents(DI), R8
	MOVQ    (expander_parents+8)(DI), DX
	MOVQ    expander_pruner(DI), R9
	MOVQ    ·packings(SB), R12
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

	// R10 has a bit for each move that is legal and not redundant.
	VPMOVZXWD (R9)(R10*8), X0
	VPSHUFD   $0x1b, X0, X0
	VPAND     (expander_exits+exits_legal)(DI)(R11*1), X0, X0
	VPCMPGTD  X7, X0, X0
	VMOVMSKPS X0, R10

	// The tiles that they slide come from either half of the board.
	VMOVDQU      NODE_TILES(SI)(AX*1), X1
	VMOVDQU      (NODE_TILES+16)(SI)(AX*1), X2
	VPSHUFB      (expander_exits+exits_cells)(DI)(R11*1), X1, X1
	VPSHUFB      (expander_exits+exits_cells+16)(DI)(R11*1), X2, X2
	VMOVD        AX, X3
	VPBROADCASTD X3, X3
	VPOR         X6, X3, X3
	VPOR         X1, X2, X1
	VPOR         X1, X3, X3

	VPMOVZXBD    (R12)(R10*8), X0
	VPERMILPS    X0, X3, X3
	VPBROADCASTD node_slack(SI)(AX*1), X4
	VPBROADCASTD (node_slack+4)(SI)(AX*1), X5
	VMOVDQU      X3, KEY(DI)(BX*4)
	VMOVDQU      X4, LOW(DI)(BX*4)
	VMOVDQU      X5, HIGH(DI)(BX*4)
	VMOVDQU      X7, RISEN(DI)(BX*4)
	POPCNTL      R10, R10
	ADDQ         R10, BX
	INCQ         CX

test:
	CMPQ CX, DX
	JLT  parent
	MOVQ BX, ret+8(FP)
	RET

// CELL takes one tile's cell out of the placements in Y6.
#define CELL(shift, into) \
	VPSRLD $(shift), Y6, into \
	VPAND  Y15, into, into

// LATER adds 1 to Y7 where a smaller tile comes later.
#define LATER(smaller, tile) \
	VPCMPGTD tile, smaller, Y8 \
	VPSUBD   Y8, Y7, Y7

// TAKE adds a cell to the cellSums in Y0.
#define TAKE(cell) \
	VPMINUD Y13, cell, cell \
	VPSLLVD cell, Y14, cell \
	VPADDD  cell, Y0, Y0

// KEEP appends the lanes that Y0 lists to a column of the children.
#define KEEP(values, column) \
	VPERMD  values, Y0, values \
	VMOVDQU values, column(DI)(BX*4)

// func admitAVX2(e *expander, l *layer, count int) int
//
// Its passes are those of admitAVX512. R8 is the layer, Y9 has the keys and Y10 their
// bytes of narrowLayer.tiles. The lanes past the last child hold rubbish, and load nothing.
TEXT ·admitAVX2(SB), NOSPLIT, $0-32
	MOVQ e+0(FP), DI
	MOVQ l+8(FP), R8
	MOVQ count+16(FP), DX
	MOVQ expander_nodes(DI), SI
	SPLAT(31, X15, Y15)
	SPLAT(1, X14, Y14)
	SPLAT(const_MaxCells, X13, Y13)
	SPLAT(0x80808070, X12, Y12)
	SPLAT(0x80, X11, Y11)
	XORL CX, CX

fetch:
	// A shuffle gives 0 for an index from 0x80 on. Adding 0x70 makes that so for
	// the second 16 tiles, and flipping that bit then for the first.
	VMOVDQU        KEY(DI)(CX*4), Y9
	VPAND          Y15, Y9, Y0
	VPADDD         Y12, Y0, Y0
	VPXOR          Y11, Y0, Y1
	VBROADCASTI128 NARROW(narrowLayer_tiles), Y2
	VBROADCASTI128 NARROW(narrowLayer_tiles+16), Y3
	VPSHUFB        Y0, Y2, Y2
	VPSHUFB        Y1, Y3, Y3
	VPOR           Y2, Y3, Y10
	VMOVDQU        Y10, PATTERNS(DI)(CX*4)

	// The parent's placement is at 32×parent+slot. It waits in the orders' column.
	LANES(X2, Y2)
	VPERMD     NARROW(narrowLayer_slot), Y10, Y0
	VPSRLD     $2, Y9, Y3
	VPANDN     Y3, Y15, Y1
	VPADDD     Y0, Y1, Y1
	VPXOR      Y6, Y6, Y6
	VPGATHERDD Y2, (SI)(Y1*4), Y6
	VMOVDQU    Y6, ORDERS(DI)(CX*4)

	ADDQ $8, CX
	CMPQ CX, DX
	JLT  fetch
	XORL CX, CX

place:
	// The blank goes where the tile was, and the tile takes a step. Y3 becomes 8×move.
	VMOVDQU ORDERS(DI)(CX*4), Y6
	VMOVDQU PATTERNS(DI)(CX*4), Y10
	VMOVDQU KEY(DI)(CX*4), Y3
	VPSRLD  $2, Y3, Y3
	VPSRLD  $3, Y10, Y1
	VPSRLVD Y1, Y6, Y0
	VMOVDQU Y0, BLANKS(DI)(CX*4)
	VPAND   Y15, Y3, Y3
	VPSRLD  $3, Y3, Y3
	VPSLLD  $3, Y3, Y3
	VPERMD  NARROW(narrowLayer_steps), Y10, Y0
	VPSLLVD Y3, Y0, Y0
	VPSRAD  $24, Y0, Y0
	VPSLLVD Y1, Y0, Y0
	VPADDD  Y0, Y6, Y6

	VPAND Y15, Y6, Y0
	CELL(5, Y1)
	CELL(10, Y2)
	CELL(15, Y3)
	CELL(20, Y4)
	CELL(25, Y5)

	// Y7 becomes the order by Horner's rule: it is multiplied by 5, 4, 3 and 2.
	VPXOR  Y7, Y7, Y7
	LATER(Y0, Y5); LATER(Y1, Y5); LATER(Y2, Y5); LATER(Y3, Y5); LATER(Y4, Y5)
	VPSLLD $2, Y7, Y8
	VPADDD Y8, Y7, Y7
	LATER(Y0, Y4); LATER(Y1, Y4); LATER(Y2, Y4); LATER(Y3, Y4)
	VPSLLD $2, Y7, Y7
	LATER(Y0, Y3); LATER(Y1, Y3); LATER(Y2, Y3)
	VPADDD Y7, Y7, Y8
	VPADDD Y8, Y7, Y7
	LATER(Y0, Y2); LATER(Y1, Y2)
	VPADDD Y7, Y7, Y7
	LATER(Y0, Y1)

	VPSLLVD Y0, Y14, Y0
	TAKE(Y1); TAKE(Y2); TAKE(Y3); TAKE(Y4); TAKE(Y5)
	VMOVDQU Y0, WORDS(DI)(CX*4)

	// The entry's word is first + order/32 + room×stride.
	VPERMD  NARROW(narrowLayer_stride), Y10, Y0
	VMOVDQU Y0, STRIDES(DI)(CX*4)
	VPERMD  NARROW(narrowLayer_first), Y10, Y0
	VPSRLD  $5, Y7, Y1
	VPADDD  Y1, Y0, Y0
	VMOVDQU Y0, FIRSTS(DI)(CX*4)

	// Its bit in the word goes under the two bits of the cost.
	VPAND   Y15, Y7, Y7
	VPANDN  Y6, Y15, Y6
	VPOR    Y6, Y7, Y7
	VMOVDQU Y7, ORDERS(DI)(CX*4)

	ADDQ $8, CX
	CMPQ CX, DX
	JLT  place

	MOVQ expander_rooms(DI), R9
	MOVQ expander_data(DI), R10
	MOVQ expander_indexer(DI), R12
	XORL CX, CX

locate:
	// One child at a time is quicker here than three gathers. BX becomes the rank, and AX the room.
	MOVL       WORDS(DI)(CX*4), AX
	MOVL       AX, BX
	SHRL       $const_lowCells, AX
	ANDL       $((1<<const_lowCells)-1), BX
	MOVWLZX    indexer_lowRanks(R12)(BX*2), BX
	ADDL       indexer_highRanks(R12)(AX*4), BX
	MOVL       BLANKS(DI)(CX*4), R11
	MOVL       setRooms_pockets(R9)(BX*8), R13
	MOVL       setRooms_first(R9)(BX*8), AX
	BTL        R11, R13
	ADCL       $0, AX
	IMULL      STRIDES(DI)(CX*4), AX
	ADDL       FIRSTS(DI)(CX*4), AX
	MOVL       AX, WORDS(DI)(CX*4)
	INCQ       CX
	CMPQ       CX, DX
	JLT        locate

	PREFETCH_WORDS

	MOVQ ·packings(SB), R12
	SPLAT(0x40000000, X13, Y13)
	SPLAT(0x80808080, X12, Y12)
	XORL CX, CX
	XORL BX, BX // children kept

filter:
	// Y1 has all bits set where the cost falls, which is where the entry differs from the top bit of cost + 1.
	LANES(X11, Y11)
	VMOVDQA    Y11, Y2
	VMOVDQU    WORDS(DI)(CX*4), Y1
	VPXOR      Y0, Y0, Y0
	VPGATHERDD Y2, (R10)(Y1*4), Y0
	VMOVDQU    ORDERS(DI)(CX*4), Y1
	VPANDN     Y15, Y1, Y2
	VPSLLVD    Y2, Y0, Y0
	VPADDD     Y13, Y1, Y1
	VPXOR      Y0, Y1, Y1
	VPSRAD     $31, Y1, Y1

	VMOVDQU PATTERNS(DI)(CX*4), Y10
	VMOVDQU KEY(DI)(CX*4), Y9
	VMOVDQU LOW(DI)(CX*4), Y2
	VMOVDQU HIGH(DI)(CX*4), Y3
	VPERMD  NARROW(narrowLayer_low), Y10, Y0
	VPANDN  Y0, Y1, Y0
	VPSUBD  Y0, Y2, Y2
	VPERMD  NARROW(narrowLayer_high), Y10, Y0
	VPANDN  Y0, Y1, Y0
	VPSUBD  Y0, Y3, Y3
	VPERMD  NARROW(narrowLayer_slot), Y10, Y0
	VPSLLVD Y0, Y14, Y0
	VPANDN  Y0, Y1, Y0
	VPOR    RISEN(DI)(CX*4), Y0, Y4

	// AX has a bit for each child that every partition allows.
	VPAND     Y2, Y3, Y0
	VPAND     Y12, Y0, Y0
	VPCMPEQD  Y12, Y0, Y0
	VPAND     Y11, Y0, Y0
	VMOVMSKPS Y0, AX
	VPMOVZXBD (R12)(AX*8), Y0
	KEEP(Y9, KEY); KEEP(Y2, LOW); KEEP(Y3, HIGH); KEEP(Y4, RISEN)
	POPCNTL   AX, AX
	ADDQ      AX, BX

	ADDQ $8, CX
	CMPQ CX, DX
	JLT  filter
	MOVQ BX, ret+24(FP)
	VZEROUPPER
	RET

// PLACE writes eight placements. The cost of each pattern with the tile falls by
// 1, and rises by 2 where Y2 says that it has risen. AX is 64×tile, and BX 64×move.
#define PLACE(offset, toTop) \
	VMOVDQU (expander_slotSteps+offset)(DI)(BX*1), Y0 \
	VPSLLVD (expander_slotShifts+offset)(DI)(AX*1), Y0, Y0 \
	VPSUBD  (expander_slotCosts+offset)(DI)(AX*1), Y0, Y0 \
	VPADDD  (node_placements+offset)(R10), Y0, Y0 \
	VPSLLVD toTop, Y2, Y1 \
	VPAND   Y15, Y1, Y1 \
	VPADDD  Y1, Y0, Y0 \
	VMOVDQU Y0, (node_placements+offset)(R11)

// func fillAVX2(e *expander, positions []uint32)
//
// It takes one child at a time, with a lane for each slot.
TEXT ·fillAVX2(SB), NOSPLIT, $0-32
	MOVQ      e+0(FP), DI
	MOVQ      positions_base+8(FP), R8
	MOVQ      expander_nodes(DI), SI
	MOVQ      expander_pruner(DI), R9
	SPLAT(0x80000000, X15, Y15)
	VPMOVZXBD slotsToTop<>(SB), Y13
	VPMOVZXBD slotsToTop<>+8(SB), Y14
	XORL      CX, CX
	JMP       test

child:
	CHILD
	IMUL3L       $64, R12, AX
	IMUL3L       $64, R13, BX
	VPBROADCASTD RISEN(DI)(CX*4), Y2
	PLACE(0, Y13)
	PLACE(32, Y14)
	FINISH
	INCQ         CX

test:
	CMPQ CX, positions_len+16(FP)
	JLT  child
	VZEROUPPER
	RET
