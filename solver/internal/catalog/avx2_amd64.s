//go:build !purego

// The kernels for AVX2. They follow those for AVX-512, with vectors
// for masks and with permutations from vector.Packings to keep lanes.

#include "go_asm.h"
#include "textflag.h"
#include "kernels_amd64.h"

// SPLAT puts a constant in every lane of a register, whose low half is also named.
#define SPLAT(constant, half, into) \
	MOVL         $(constant), AX \
	VMOVD        AX, half \
	VPBROADCASTD half, into

// KEYS starts on a run. Y0 becomes its keys, and the low bits of Y1 each child's
// parent among those at R12. The top bit of Y2 is set if that is in the second vector.
#define KEYS \
	VMOVDQU      KEY(R13), Y0 \
	VPBROADCASTD run_parent(R10), Y2 \
	VPSRLD       $const_keyParent, Y0, Y1 \
	VPSUBD       Y2, Y1, Y1 \
	VPSLLD       $28, Y1, Y2

// INHERIT gives each child of the run its parent's value in a column. It uses Y15.
#define INHERIT(column, into) \
	VPERMD    (column)(R12), Y1, into \
	VPERMD    (column+32)(R12), Y1, Y15 \
	VBLENDVPS Y2, Y15, into, into

// PICK picks the lanes whose top bit is set. KEEP then appends them to a list of BX, and
// KEPT counts them. R8 must be the packings, and Y15 holds the pick.
#define PICK(lanes) \
	VMOVMSKPS lanes, AX \
	VPMOVZXBD (R8)(AX*8), Y15

#define KEEP(values, list, base) \
	VPERMD  values, Y15, values \
	VMOVDQU values, list(base)(BX*4)

#define KEPT \
	POPCNTL AX, AX \
	ADDQ    AX, BX

// LANES sets Y15 to all ones in the lanes that are in a list of DX, from position CX on. Y14 must have the lanes' numbers.
#define LANES \
	MOVQ         DX, AX \
	SUBQ         CX, AX \
	VMOVD        AX, X15 \
	VPBROADCASTD X15, Y15 \
	VPCMPGTD     Y14, Y15, Y15

// func listAVX2(e *columns) (children, parents int)
//
// It takes two parents at a time, with a lane for each of their moves.
TEXT ·listAVX2(SB), NOSPLIT, $0-24
	MOVQ           e+0(FP), DI
	MOVQ           columns_parents(DI), SI
	MOVQ           columns_children(DI), R10
	MOVQ           columns_count(DI), DX
	MOVQ           SETTING(setting_automaton), R9
	MOVQ           ·packings(SB), R8
	VBROADCASTI128 SETTING(setting_movable), Y4
	VPMOVZXBD      lanes<>(SB), Y5            // the low bits of the keys
	VPSRLD         $const_keyParent, Y5, Y6   // each lane's parent
	SPLAT(8, X7, Y7)
	SPLAT(ALLOWED, X8, Y8)
	SPLAT(31, X9, Y9)
	VPXOR          X10, X10, X10
	VPXOR          X11, X11, X11              // counts the parents
	XORL           CX, CX
	XORL           BX, BX

parents:
	// X0 is not zero for a parent that is cut. It then makes the blank a cell that has no move.
	VMOVQ    LOW_SLACK(SI)(CX*4), X0
	VPAND    HIGH_SLACK(SI)(CX*4), X0, X0
	VPANDN   X8, X0, X0
	VPCMPEQD X10, X0, X1
	VPSUBD   X1, X11, X11
	VPAND    PLACE(SI)(CX*4), X9, X1
	VPOR     X1, X0, X0
	VPERMD   Y0, Y6, Y0
	VPSRLVD  Y0, Y4, Y0
	VPSLLD   $31, Y0, Y0

	NEXT_STATES(0, X1)
	VPMOVZXWD X1, Y1
	VPCMPEQD  Y10, Y1, Y2
	VPANDN    Y0, Y2, Y0
	VPSLLD    $const_keyState, Y1, Y1
	VPOR      Y5, Y1, Y1
	PICK(Y0)
	KEEP(Y1, KEY, R10)
	KEPT

	VPADDD Y7, Y5, Y5
	ADDQ   $2, CX
	CMPQ   CX, DX
	JLT    parents
	SUM_LANES(X11)
	MOVQ   BX, children+8(FP)
	MOVQ   AX, parents+16(FP)
	VZEROUPPER
	RET

// TILE_BIT appends a bit to the tiles in Y5. It is 1 where its plane has the cell Y3.
#define TILE_BIT(bit) \
	INHERIT(PLANE(bit), Y4) \
	VPAND    Y3, Y4, Y4 \
	VPCMPEQD Y3, Y4, Y4 \
	VPADDD   Y5, Y5, Y5 \
	VPSUBD   Y4, Y5, Y5

// func findTilesAVX2(e *columns)
TEXT ·findTilesAVX2(SB), NOSPLIT, $0-8
	MOVQ           e+0(FP), DI
	VBROADCASTI128 SETTING(setting_placeSteps), Y8
	SPLAT(1, X9, Y9)
	SPLAT(31, X10, Y10)
	SPLAT(31<<const_keyTile, X11, Y11)

	FOR_EACH_RUN
	KEYS
	INHERIT(PLACE, Y3)
	VPERMILPS Y0, Y8, Y4
	VPADDD    Y4, Y3, Y3
	VPAND     Y10, Y3, Y3
	VPSLLVD   Y3, Y9, Y3
	VPXOR     Y5, Y5, Y5
	TILE_BIT(4); TILE_BIT(3); TILE_BIT(2); TILE_BIT(1); TILE_BIT(0)
	VPSLLD    $const_keyTile, Y5, Y5
	VPANDN    Y0, Y11, Y0 // the last run may have left rubbish here
	VPOR      Y5, Y0, Y0
	VMOVDQU   Y0, KEY(R13)
	NEXT_RUN
	RET

// PATTERN does the layer's pattern with this number. Y4 counts down to it from each tile's own. There
// the placement takes the step Y5, and Y6 keeps the old one. It jumps ahead after the last of DX patterns.
#define PATTERN(number) \
	INHERIT(COLUMN(number), Y7) \
	VPADDD   Y8, Y4, Y4 \
	VPCMPEQD Y8, Y4, Y15 \
	VBLENDVPS Y15, Y7, Y6, Y6 \
	VPAND    Y5, Y15, Y15 \
	VPADDD   Y15, Y7, Y7 \
	VMOVDQU  Y7, COLUMN(number)(R13) \
	CMPQ     DX, $(number+1) \
	JEQ      moved

// func moveAVX2(e *columns, l *columnLayer, from int)
TEXT ·moveAVX2(SB), NOSPLIT, $0-24
	MOVQ     e+0(FP), DI
	MOVQ     l+8(FP), R8
	MOVQ     from+16(FP), SI
	LEAQ     (DI)(SI*4), SI
	MOVQ     columnLayer_patterns(R8), DX
	MOVQ     columnLayer_offset(R8), R9
	VPCMPEQD Y8, Y8, Y8
	SPLAT(31, X9, Y9)
	SPLAT(0x80808070, X10, Y10)
	SPLAT(0x80, X11, Y11)
	SPLAT(7, X12, Y12)
	SPLAT(24, X13, Y13)

	FOR_EACH_RUN
	KEYS
	ADDQ R9, R12
	ADDQ R9, R13

	// Y14 becomes each tile's byte of the layer. A shuffle gives 0 for an index from 0x80 on.
	// Adding 0x70 makes that so for the second 16 tiles, and flipping that bit then for the first.
	VPSRLD         $const_keyTile, Y0, Y3
	VPAND          Y9, Y3, Y3
	VPADDD         Y10, Y3, Y3
	VPXOR          Y11, Y3, Y4
	VBROADCASTI128 columnLayer_tiles(R8), Y5
	VBROADCASTI128 (columnLayer_tiles+16)(R8), Y6
	VPSHUFB        Y3, Y5, Y5
	VPSHUFB        Y4, Y6, Y6
	VPOR           Y5, Y6, Y14

	// Y3 is where the tile's cell is, Y4 the number of its pattern, and Y5 what the move adds to the placement.
	VPSRLD  $3, Y14, Y3
	VPAND   Y12, Y14, Y4
	VPSLLD  $3, Y0, Y0
	VPAND   Y13, Y0, Y0
	VPERMD  columnLayer_steps(R8), Y14, Y5
	VPSLLVD Y0, Y5, Y5
	VPSRAD  $24, Y5, Y5
	VPSLLVD Y3, Y5, Y5
	PATTERN(0); PATTERN(1); PATTERN(2); PATTERN(3); PATTERN(4)

moved:
	// The blank goes where the tile was.
	VPSRLVD Y3, Y6, Y3
	VPAND   Y9, Y3, Y3
	VPSLLD  $const_tagBlank, Y3, Y3
	VPERMD  columnLayer_tags(R8), Y14, Y4
	VPOR    Y3, Y4, Y4
	VPADDD  Y5, Y6, Y6
	VMOVDQU Y6, PLACEMENTS(SI)(CX*4)
	VMOVDQU Y4, TAGS(SI)(CX*4)
	NEXT_RUN
	RET

// LOWER takes 1 from each of some digits where a cell is above an earlier tile's.
#define LOWER(earlier, cells, digits) \
	VPCMPGTW earlier, cells, Y9 \
	VPADDW   Y9, digits, digits

// FIRST_DIGITS starts the digits of a pair, whose second tile comes after its first. Swapped is the pair with its halves swapped.
#define FIRST_DIGITS(pair, swapped, digits) \
	VPSHUFB  swapHalves<>(SB), pair, swapped \
	VPCMPGTW swapped, pair, Y9 \
	VPAND    Y10, Y9, Y9 \
	VPADDW   Y9, pair, digits

// The shuffle that swaps the halves of each lane.
DATA  swapHalves<>+0(SB)/8, $0x0504070601000302
DATA  swapHalves<>+8(SB)/8, $0x0d0c0f0e09080b0a
DATA  swapHalves<>+16(SB)/8, $0x0504070601000302
DATA  swapHalves<>+24(SB)/8, $0x0d0c0f0e09080b0a
GLOBL swapHalves<>(SB), RODATA|NOPTR, $32

// WEIGH multiplies some digits by the weights of their pair, and adds the halves up.
#define WEIGH(pair, digits) \
	VPBROADCASTD SETTING(setting_pairWeights+4*pair), Y9 \
	VPMADDWD     Y9, digits, digits

// CELL takes one tile's cell out of the spread placements in Y6.
#define CELL(shift, into) \
	VPSRLD $(shift), Y6, into \
	VPAND  Y13, into, into

#define SORT(a, b) \
	VMOVDQA a, Y8 \
	VPMINUD b, a, a \
	VPMAXUD b, Y8, b

// RANK adds the binomial of the i-th lowest cell to the ranks in Y0. R9 is the
// binomials. Each permutation picks among eight, and the cell's top two bits pick among those.
#define RANK(i, cell) \
	VPERMD    (128*i)(R9), cell, Y6 \
	VPERMD    (128*i+32)(R9), cell, Y7 \
	VPERMD    (128*i+64)(R9), cell, Y8 \
	VPERMD    (128*i+96)(R9), cell, Y9 \
	VPSLLD    $28, cell, Y10 \
	VBLENDVPS Y10, Y7, Y6, Y6 \
	VBLENDVPS Y10, Y9, Y8, Y8 \
	VPSLLD    $27, cell, Y10 \
	VBLENDVPS Y10, Y8, Y6, Y6 \
	VPADDD    Y6, Y0, Y0

// func lookAVX2(e *columns, from, to int)
TEXT ·lookAVX2(SB), NOSPLIT, $0-24
	MOVQ         e+0(FP), DI
	MOVQ         from+8(FP), SI
	MOVQ         SI, CX
	MOVQ         to+16(FP), DX
	MOVQ         SETTING(setting_data), R10
	MOVQ         ·packings(SB), R8
	SPLAT(0xffff0000, X10, Y10) // the high halves
	SPLAT(PAIR, X11, Y11)
	SPLAT(-const_tableAlignment, X12, Y12)
	SPLAT(8<<const_tagTable, X13, Y13)
	VPMOVZXBD    lanes<>(SB), Y0
	VMOVD        CX, X14
	VPBROADCASTD X14, Y14
	VPADDD       Y0, Y14, Y14
	VPSLLD       $const_tagTable, Y14, Y14 // the positions of the lookups at SI, as a doubt's tag has them
	XORL         BX, BX

number:
	// Y0 to Y2 are the pairs of cells, and Y6 to Y8 their digits.
	VMOVDQU PLACEMENTS(DI)(CX*4), Y2
	VPAND   Y11, Y2, Y0
	VPSRLD  $5, Y2, Y1
	VPAND   Y11, Y1, Y1
	VPSRLD  $10, Y2, Y2
	VPAND   Y11, Y2, Y2
	FIRST_DIGITS(Y0, Y3, Y6)
	FIRST_DIGITS(Y1, Y4, Y7)
	FIRST_DIGITS(Y2, Y5, Y8)
	LOWER(Y0, Y1, Y7); LOWER(Y3, Y1, Y7)
	LOWER(Y0, Y2, Y8); LOWER(Y3, Y2, Y8); LOWER(Y1, Y2, Y8); LOWER(Y4, Y2, Y8)

	WEIGH(0, Y6); WEIGH(1, Y7); WEIGH(2, Y8)
	VPBROADCASTD SETTING(setting_firstUnit), Y9
	VPMULLD      Y9, Y6, Y6
	VPAND        TAGS(DI)(CX*4), Y12, Y0
	VPADDD       Y0, Y7, Y7
	VPADDD       Y8, Y6, Y6
	VPADDD       Y7, Y6, Y6
	VMOVDQU      Y6, ENTRIES(DI)(CX*4)
	VPSRLD       $4, Y6, Y6
	VMOVDQU      Y6, WORDS(DI)(CX*4)
	ADDQ         $8, CX
	CMPQ         CX, DX
	JLT          number
	PREFETCH_WORDS

read:
	VMOVDQU    WORDS(DI)(SI*4), Y1
	VPCMPEQD   Y2, Y2, Y2
	VPXOR      Y0, Y0, Y0
	VPGATHERDD Y2, (R10)(Y1*4), Y0
	VMOVDQU    ENTRIES(DI)(SI*4), Y1
	VPSLLD     $28, Y1, Y1
	VPSRLD     $27, Y1, Y1 // where the entry starts in its word
	VPSRLVD    Y1, Y0, Y0
	VPSLLD     $31, Y0, Y1
	VPSRLD     $(31-const_tagCost), Y1, Y1
	VPOR       TAGS(DI)(SI*4), Y1, Y2
	VMOVDQU    Y2, TAGS(DI)(SI*4)

	VPSLLD  $30, Y0, Y0 // brings pocketBit to the top
	VMOVDQU PLACEMENTS(DI)(SI*4), Y3
	VPANDN  Y2, Y12, Y2
	VPOR    Y14, Y2, Y2
	PICK(Y0)
	KEEP(Y3, DOUBT_PLACEMENTS, DI); KEEP(Y2, DOUBT_TAGS, DI)
	KEPT
	VPADDD  Y13, Y14, Y14
	ADDQ    $8, SI
	CMPQ    SI, DX
	JLT     read

	// Each doubt's placement gives way to its rank.
	MOVQ      SETTING(setting_pockets), R10
	LEAQ      ·binomials(SB), R9
	SPLAT(31, X13, Y13)
	VPMOVZXBD lanes<>(SB), Y14
	MOVQ      BX, DX
	XORL      CX, CX

rank:
	VMOVDQU DOUBT_PLACEMENTS(DI)(CX*4), Y6
	VPAND   Y13, Y6, Y0
	CELL(5, Y1); CELL(10, Y2); CELL(16, Y3); CELL(21, Y4); CELL(26, Y5)
	SORT_CELLS(Y0, Y1, Y2, Y3, Y4, Y5)
	RANK(1, Y1); RANK(2, Y2); RANK(3, Y3); RANK(4, Y4); RANK(5, Y5)
	VMOVDQU Y0, DOUBT_PLACEMENTS(DI)(CX*4)
	PREFETCH_EIGHT(DOUBT_PLACEMENTS)
	ADDQ    $8, CX
	CMPQ    CX, DX
	JLT     rank
	XORL    CX, CX
	XORL    BX, BX

settle:
	// Only the doubts with the blank in a pocket stay on their list.
	LANES
	VMOVDQU    DOUBT_PLACEMENTS(DI)(CX*4), Y0
	VPXOR      Y1, Y1, Y1
	VPGATHERDD Y15, (R10)(Y0*4), Y1
	VMOVDQU    DOUBT_TAGS(DI)(CX*4), Y2
	VPSRLD     $const_tagBlank, Y2, Y3
	VPANDN     Y13, Y3, Y3 // 31 - blank
	VPSLLVD    Y3, Y1, Y1
	PICK(Y1)
	KEEP(Y2, DOUBT_TAGS, DI)
	KEPT
	ADDQ       $8, CX
	CMPQ       CX, DX
	JLT        settle
	FLIP_COSTS
	VZEROUPPER
	RET

// func chargeAVX2(e *columns, layers, stride int)
TEXT ·chargeAVX2(SB), NOSPLIT, $0-24
	MOVQ e+0(FP), DI
	MOVQ stride+16(FP), R9

	FOR_EACH_RUN
	KEYS
	INHERIT(LOW_SLACK, Y3); INHERIT(HIGH_SLACK, Y4); INHERIT(LOW_COST, Y5); INHERIT(HIGH_COST, Y6)
	MOVQ columns_layers(DI), R8
	MOVQ layers+8(FP), DX

layer:
	// As in placement.rises, a cost rises if its new bit 1 equals its old bits 0 and 1 combined by xor.
	VMOVDQU  TAGS(DI)(CX*4), Y7
	VPERMD   columnLayer_costBits(R8), Y7, Y8
	VPSLLD   $(31-const_tagCost), Y7, Y9
	VPSRAD   $31, Y9, Y9
	VPAND    Y8, Y9, Y9
	VPXOR    Y5, Y6, Y10
	VPANDN   Y6, Y8, Y6
	VPOR     Y9, Y6, Y6
	VPXOR    Y8, Y5, Y5
	VPAND    Y8, Y10, Y10
	VPCMPEQD Y9, Y10, Y10
	VPERMD   columnLayer_lowLanes(R8), Y7, Y8
	VPAND    Y10, Y8, Y8
	VPSUBD   Y8, Y3, Y3
	VPERMD   columnLayer_highLanes(R8), Y7, Y8
	VPAND    Y10, Y8, Y8
	VPSUBD   Y8, Y4, Y4
	ADDQ     R9, CX
	ADDQ     $columnLayer__size, R8
	DECQ     DX
	JNE      layer

	VMOVDQU Y3, LOW_SLACK(R13)
	VMOVDQU Y4, HIGH_SLACK(R13)
	VMOVDQU Y5, LOW_COST(R13)
	VMOVDQU Y6, HIGH_COST(R13)
	NEXT_RUN
	RET

// func siftAVX2(e *columns, count int) int
TEXT ·siftAVX2(SB), NOSPLIT, $0-24
	MOVQ      e+0(FP), DI
	MOVQ      count+8(FP), DX
	MOVQ      columns_children(DI), SI
	MOVQ      ·packings(SB), R8
	VPMOVZXBD lanes<>(SB), Y14
	SPLAT(ALLOWED, X13, Y13)
	XORL      CX, CX
	XORL      BX, BX

sift:
	LANES
	VPAND    LOW_SLACK(SI)(CX*4), Y13, Y0
	VPAND    HIGH_SLACK(SI)(CX*4), Y0, Y0
	VPCMPEQD Y13, Y0, Y0
	VPAND    Y15, Y0, Y0
	PICK(Y0)
	VMOVDQU  KEY(SI)(CX*4), Y0
	VMOVDQU  TAGS(DI)(CX*4), Y1
	KEEP(Y0, KEY, SI); KEEP(Y1, TAGS, DI)
	KEPT
	ADDQ     $8, CX
	CMPQ     CX, DX
	JLT      sift
	MOVQ     BX, ret+16(FP)
	VZEROUPPER
	RET

// SLIDE moves one bit of the tile between the two cells that Y3 has.
#define SLIDE(bit) \
	INHERIT(PLANE(bit), Y4) \
	VPSLLD  $(31-const_keyTile-bit), Y0, Y5 \
	VPSRAD  $31, Y5, Y5 \
	VPAND   Y3, Y5, Y5 \
	VPXOR   Y5, Y4, Y4 \
	VMOVDQU Y4, PLANE(bit)(R13)

// RECORD adds the moves Y6 to a half of the path, at the bit Y5. A shift that is out of range adds nothing.
#define RECORD(half) \
	INHERIT(half, Y4) \
	VPSLLVD Y5, Y6, Y15 \
	VPOR    Y15, Y4, Y4 \
	VMOVDQU Y4, half(R13)

// func finishAVX2(e *columns)
TEXT ·finishAVX2(SB), NOSPLIT, $0-8
	MOVQ           e+0(FP), DI
	VBROADCASTI128 SETTING(setting_placeSteps), Y8
	SPLAT(1, X9, Y9)
	SPLAT(3, X10, Y10)
	SPLAT(31, X11, Y11)
	SPLAT(32, X12, Y12)

	FOR_EACH_RUN
	KEYS
	INHERIT(PLACE, Y3)
	VPERMILPS Y0, Y8, Y7
	VPADDD    Y3, Y7, Y7
	VMOVDQU   Y7, PLACE(R13)

	VPSRLD $(const_placeDepth-1), Y3, Y5
	VPAND  Y10, Y0, Y6
	RECORD(LOW_PATH)
	VPSUBD Y12, Y5, Y5
	RECORD(HIGH_PATH)

	VPAND   Y11, Y3, Y3
	VPAND   Y11, Y7, Y7
	VPSLLVD Y3, Y9, Y3
	VPSLLVD Y7, Y9, Y7
	VPOR    Y7, Y3, Y3
	SLIDE(0); SLIDE(1); SLIDE(2); SLIDE(3); SLIDE(4)
	NEXT_RUN
	RET
