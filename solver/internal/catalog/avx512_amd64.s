//go:build !purego

// The kernels for AVX-512. The type kernels says what each does.

#include "go_asm.h"
#include "textflag.h"
#include "kernels_amd64.h"

// SPLAT puts a constant in every lane.
#define SPLAT(constant, into) \
	MOVL         $(constant), AX \
	VPBROADCASTD AX, into

// SPLAT_TILE_BITS puts the five bits of a key's tile in Z20 to Z24, the lowest first.
#define SPLAT_TILE_BITS \
	SPLAT(1<<const_keyTile, Z20) \
	SPLAT(2<<const_keyTile, Z21) \
	SPLAT(4<<const_keyTile, Z22) \
	SPLAT(8<<const_keyTile, Z23) \
	SPLAT(16<<const_keyTile, Z24)

// KEYS starts on a run. Z0 becomes its keys, and the low bits of Z1 each child's parent among those at R12.
#define KEYS \
	VMOVDQU32   KEY(R13), Z0 \
	VPSRLD      $const_keyParent, Z0, Z1 \
	VPSUBD.BCST run_parent(R10), Z1, Z1

// INHERIT gives each child of the run its parent's value in a column.
#define INHERIT(column, into) \
	VMOVDQU32 (column)(R12), into \
	VPERMT2D  (column+64)(R12), Z1, into

// KEEP appends the lanes of K1 to a list of BX, and KEPT then counts them.
#define KEEP(values, list, base) \
	VPCOMPRESSD.Z values, K1, values \
	VMOVDQU32     values, list(base)(BX*4)

#define KEPT \
	KMOVW   K1, AX \
	POPCNTL AX, AX \
	ADDQ    AX, BX

// LANES sets K2 to the lanes that are in a list of DX, from position CX on. Z31 must have the lanes' numbers.
#define LANES \
	MOVQ         DX, AX \
	SUBQ         CX, AX \
	VPBROADCASTD AX, Z30 \
	VPCMPGTD     Z31, Z30, K2

// func listAVX512(e *columns) (children, parents int)
//
// It takes four parents at a time, with a lane for each of their moves.
TEXT ·listAVX512(SB), NOSPLIT, $0-24
	MOVQ            e+0(FP), DI
	MOVQ            columns_parents(DI), SI
	MOVQ            columns_children(DI), R8
	MOVQ            columns_count(DI), DX
	MOVQ            SETTING(setting_automaton), R9
	VBROADCASTI32X4 SETTING(setting_movable), Z16
	VPMOVZXBD       lanes<>(SB), Z17               // the low bits of the keys
	VPSRLD          $const_keyParent, Z17, Z18     // each lane's parent
	SPLAT(16, Z19)
	SPLAT(1, Z20)
	SPLAT(ALLOWED, X8)
	SPLAT(31, X9)
	VPXOR           X10, X10, X10
	VPXOR           X11, X11, X11                  // counts the parents
	XORL            CX, CX
	XORL            BX, BX

parents:
	// X0 is not zero for a parent that is cut. It then makes the blank a cell that has no move.
	VMOVDQU    LOW_SLACK(SI)(CX*4), X0
	VPTERNLOGD $0x4c, HIGH_SLACK(SI)(CX*4), X8, X0 // X8 &^ (low & high)
	VPCMPEQD   X10, X0, X1
	VPSUBD     X1, X11, X11
	VPTERNLOGD $0xf8, PLACE(SI)(CX*4), X9, X0      // X0 | place & X9
	VPERMD     Z0, Z18, Z0
	VPSRLVD    Z0, Z16, Z0
	VPTESTMD   Z20, Z0, K1

	NEXT_STATES(0, X1)
	NEXT_STATES(2, X2)
	VINSERTI128 $1, X2, Y1, Y1
	VPMOVZXWD   Y1, Z1
	VPTESTMD    Z1, Z1, K1, K1
	VPSLLD      $const_keyState, Z1, Z1
	VPORD       Z17, Z1, Z1
	KEEP(Z1, KEY, R8)
	KEPT

	VPADDD Z19, Z17, Z17
	ADDQ   $4, CX
	CMPQ   CX, DX
	JLT    parents
	SUM_LANES(X11)
	MOVQ   BX, children+8(FP)
	MOVQ   AX, parents+16(FP)
	VZEROUPPER
	RET

// TILE_BIT adds a bit to the keys in Z0 where its plane has the cell Z2.
#define TILE_BIT(bit, value) \
	INHERIT(PLANE(bit), Z3) \
	VPTESTMD Z2, Z3, K1 \
	VPORD    value, Z0, K1, Z0

// func findTilesAVX512(e *columns)
TEXT ·findTilesAVX512(SB), NOSPLIT, $0-8
	MOVQ            e+0(FP), DI
	VBROADCASTI32X4 SETTING(setting_placeSteps), Z16
	SPLAT(1, Z17)
	SPLAT(31<<const_keyTile, Z18)
	SPLAT_TILE_BITS

	FOR_EACH_RUN
	KEYS
	INHERIT(PLACE, Z2)
	VPERMILPS Z0, Z16, Z3
	VPADDD    Z3, Z2, Z2
	VPROLVD   Z2, Z17, Z2
	VPANDND   Z0, Z18, Z0 // the last run may have left rubbish here
	TILE_BIT(0, Z20); TILE_BIT(1, Z21); TILE_BIT(2, Z22); TILE_BIT(3, Z23); TILE_BIT(4, Z24)
	VMOVDQU32 Z0, KEY(R13)
	NEXT_RUN
	RET

// PATTERN does the layer's pattern with this number. Where Z4 has that number, the
// placement takes the step Z5, and Z6 keeps the old one. It jumps ahead after the last of DX patterns.
#define PATTERN(number, numbers) \
	INHERIT(COLUMN(number), Z7) \
	VPCMPEQD  numbers, Z4, K1 \
	VMOVDQA32 Z7, K1, Z6 \
	VPADDD    Z5, Z7, K1, Z7 \
	VMOVDQU32 Z7, COLUMN(number)(R13) \
	CMPQ      DX, $(number+1) \
	JEQ       moved

// func moveAVX512(e *columns, l *columnLayer, from int)
TEXT ·moveAVX512(SB), NOSPLIT, $0-24
	MOVQ            e+0(FP), DI
	MOVQ            l+8(FP), R8
	MOVQ            from+16(FP), SI
	LEAQ            (DI)(SI*4), SI
	MOVQ            columnLayer_patterns(R8), DX
	MOVQ            columnLayer_offset(R8), R9
	VPMOVZXBD       columnLayer_tiles(R8), Z16
	VPMOVZXBD       (columnLayer_tiles+16)(R8), Z17
	VBROADCASTI32X8 columnLayer_steps(R8), Z18
	VBROADCASTI32X8 columnLayer_tags(R8), Z19
	SPLAT(7, Z20)
	SPLAT(24, Z21)
	SPLAT(31<<const_tagBlank, Z22)
	SPLAT(0, Z23)
	SPLAT(1, Z24)
	SPLAT(2, Z25)
	SPLAT(3, Z26)
	SPLAT(4, Z27)

	FOR_EACH_RUN
	KEYS
	ADDQ R9, R12
	ADDQ R9, R13

	// Z3 is where the tile's cell is, Z4 the number of its pattern, and Z5 what the move adds to the placement.
	VPSRLD   $const_keyTile, Z0, Z2
	VPERMI2D Z17, Z16, Z2
	VPSRLD   $3, Z2, Z3
	VPANDD   Z20, Z2, Z4
	VPSLLD   $3, Z0, Z0
	VPANDD   Z21, Z0, Z0
	VPERMD   Z18, Z2, Z5
	VPSLLVD  Z0, Z5, Z5
	VPSRAD   $24, Z5, Z5
	VPSLLVD  Z3, Z5, Z5
	VPXORD   Z6, Z6, Z6
	PATTERN(0, Z23); PATTERN(1, Z24); PATTERN(2, Z25); PATTERN(3, Z26); PATTERN(4, Z27)

moved:
	// The blank goes where the tile was.
	VPSRLVD    Z3, Z6, Z3
	VPSLLD     $const_tagBlank, Z3, Z3
	VPERMD     Z19, Z2, Z2
	VPTERNLOGD $0xf8, Z22, Z3, Z2 // Z2 | Z3 & Z22
	VPADDD     Z5, Z6, Z6
	VMOVDQU32  Z6, PLACEMENTS(SI)(CX*4)
	VMOVDQU32  Z2, TAGS(SI)(CX*4)
	NEXT_RUN
	RET

// LOWER takes 1 from each of some digits where a cell is above an earlier tile's.
#define LOWER(earlier, cells, digits) \
	VPCMPGTW earlier, cells, K1 \
	VPSUBW   Z17, digits, K1, digits

// FIRST_DIGITS starts the digits of a pair, whose second tile comes after its first. Swapped is the pair with its halves swapped.
#define FIRST_DIGITS(pair, swapped, digits) \
	VPROLD    $16, pair, swapped \
	VPCMPGTW  swapped, pair, K2, K1 \
	VMOVDQA32 pair, digits \
	VPSUBW    Z17, digits, K1, digits

// CELL takes one tile's cell out of the spread placements in Z6.
#define CELL(shift, into) \
	VPSRLD $(shift), Z6, into \
	VPANDD Z16, into, into

#define SORT(a, b) \
	VMOVDQA32 a, Z8 \
	VPMINUD   b, a, a \
	VPMAXUD   b, Z8, b

// RANK adds the binomial of the i-th lowest cell to the ranks in Z0. R9 is the binomials.
#define RANK(i, cell) \
	VMOVDQU32 (128*i)(R9), Z8 \
	VPERMT2D  (128*i+64)(R9), cell, Z8 \
	VPADDD    Z8, Z0, Z0

// func lookAVX512(e *columns, from, to int)
TEXT ·lookAVX512(SB), NOSPLIT, $0-24
	MOVQ         e+0(FP), DI
	MOVQ         from+8(FP), SI
	MOVQ         SI, CX
	MOVQ         to+16(FP), DX
	MOVQ         SETTING(setting_data), R10
	SPLAT(PAIR, Z16)
	SPLAT(0x00010001, Z17)
	SPLAT(-const_tableAlignment, Z18)
	VPBROADCASTD SETTING(setting_pairWeights), Z19
	VPBROADCASTD SETTING(setting_pairWeights+4), Z20
	VPBROADCASTD SETTING(setting_pairWeights+8), Z21
	VPBROADCASTD SETTING(setting_firstUnit), Z22
	MOVL         $0xaaaaaaaa, AX
	KMOVD        AX, K2 // the high halves
	SPLAT(const_costBit, Z23)
	SPLAT(const_pocketBit, Z24)
	SPLAT(1<<const_tagCost, Z25)
	SPLAT(16<<const_tagTable, Z26)
	VPMOVZXBD    lanes<>(SB), Z31
	VPBROADCASTD CX, Z27
	VPADDD       Z31, Z27, Z27
	VPSLLD       $const_tagTable, Z27, Z27 // the positions of the lookups at SI, as a doubt's tag has them
	XORL         BX, BX

number:
	// Z0 to Z2 are the pairs of cells, and Z6 to Z8 their digits.
	VMOVDQU32 PLACEMENTS(DI)(CX*4), Z2
	VPANDD    Z16, Z2, Z0
	VPSRLD    $5, Z2, Z1
	VPANDD    Z16, Z1, Z1
	VPSRLD    $10, Z2, Z2
	VPANDD    Z16, Z2, Z2
	FIRST_DIGITS(Z0, Z3, Z6)
	FIRST_DIGITS(Z1, Z4, Z7)
	FIRST_DIGITS(Z2, Z5, Z8)
	LOWER(Z0, Z1, Z7); LOWER(Z3, Z1, Z7)
	LOWER(Z0, Z2, Z8); LOWER(Z3, Z2, Z8); LOWER(Z1, Z2, Z8); LOWER(Z4, Z2, Z8)

	VPMADDWD  Z19, Z6, Z6
	VPMADDWD  Z20, Z7, Z7
	VPMADDWD  Z21, Z8, Z8
	VPMULLD   Z22, Z6, Z6
	VPANDD    TAGS(DI)(CX*4), Z18, Z0
	VPADDD    Z0, Z7, Z7
	VPADDD    Z8, Z6, Z6
	VPADDD    Z7, Z6, Z6
	VMOVDQU32 Z6, ENTRIES(DI)(CX*4)
	VPSRLD    $4, Z6, Z6
	VMOVDQU32 Z6, WORDS(DI)(CX*4)
	ADDQ      $16, CX
	CMPQ      CX, DX
	JLT       number
	PREFETCH_WORDS

read:
	VMOVDQU32  WORDS(DI)(SI*4), Z1
	KXNORW     K0, K0, K1
	VPXORD     Z0, Z0, Z0
	VPGATHERDD (R10)(Z1*4), K1, Z0
	VMOVDQU32  ENTRIES(DI)(SI*4), Z1
	VPADDD     Z1, Z1, Z1
	VPRORVD    Z1, Z0, Z0
	VMOVDQU32  TAGS(DI)(SI*4), Z2
	VPTESTMD   Z23, Z0, K1
	VPORD      Z25, Z2, K1, Z2
	VMOVDQU32  Z2, TAGS(DI)(SI*4)

	VPTESTMD   Z24, Z0, K1
	VMOVDQU32  PLACEMENTS(DI)(SI*4), Z3
	VPTERNLOGD $0xdc, Z18, Z27, Z2 // Z2 &^ Z18 | Z27
	KEEP(Z3, DOUBT_PLACEMENTS, DI); KEEP(Z2, DOUBT_TAGS, DI)
	KEPT
	VPADDD     Z26, Z27, Z27
	ADDQ       $16, SI
	CMPQ       SI, DX
	JLT        read

	// Each doubt's placement gives way to its rank.
	MOVQ SETTING(setting_pockets), R10
	LEAQ ·binomials(SB), R9
	SPLAT(31, Z16)
	MOVQ BX, DX
	XORL CX, CX

rank:
	VMOVDQU32 DOUBT_PLACEMENTS(DI)(CX*4), Z6
	VPANDD    Z16, Z6, Z0
	CELL(5, Z1); CELL(10, Z2); CELL(16, Z3); CELL(21, Z4); CELL(26, Z5)
	SORT_CELLS(Z0, Z1, Z2, Z3, Z4, Z5)
	RANK(1, Z1); RANK(2, Z2); RANK(3, Z3); RANK(4, Z4); RANK(5, Z5)
	VMOVDQU32 Z0, DOUBT_PLACEMENTS(DI)(CX*4)
	PREFETCH_EIGHT(DOUBT_PLACEMENTS); PREFETCH_EIGHT(DOUBT_PLACEMENTS+32)
	ADDQ      $16, CX
	CMPQ      CX, DX
	JLT       rank
	XORL      CX, CX
	XORL      BX, BX

settle:
	// Only the doubts with the blank in a pocket stay on their list.
	LANES
	VMOVDQU32  DOUBT_PLACEMENTS(DI)(CX*4), Z0
	VPXORD     Z1, Z1, Z1
	VPGATHERDD (R10)(Z0*4), K2, Z1
	VMOVDQU32  DOUBT_TAGS(DI)(CX*4), Z2
	VPSRLD     $const_tagBlank, Z2, Z3
	VPRORVD    Z3, Z1, Z1
	VPTESTMD   Z23, Z1, K1
	KEEP(Z2, DOUBT_TAGS, DI)
	KEPT
	ADDQ       $16, CX
	CMPQ       CX, DX
	JLT        settle
	FLIP_COSTS
	VZEROUPPER
	RET

// BY_PATTERN looks up the patterns of the tags Z6 in a table of the layer R8.
#define BY_PATTERN(table, into) \
	VBROADCASTI32X8 table(R8), into \
	VPERMD          into, Z6, into

// func chargeAVX512(e *columns, layers, stride int)
TEXT ·chargeAVX512(SB), NOSPLIT, $0-24
	MOVQ e+0(FP), DI
	MOVQ stride+16(FP), R9
	SPLAT(1<<const_tagCost, Z16)

	FOR_EACH_RUN
	KEYS
	INHERIT(LOW_SLACK, Z2); INHERIT(HIGH_SLACK, Z3); INHERIT(LOW_COST, Z4); INHERIT(HIGH_COST, Z5)
	MOVQ columns_layers(DI), R8
	MOVQ layers+8(FP), DX

layer:
	// As in placement.rises, a cost rises if its new bit 1 equals its old bits 0 and 1 combined by xor.
	VMOVDQU32  TAGS(DI)(CX*4), Z6
	BY_PATTERN(columnLayer_costBits, Z7)
	VPTESTMD   Z16, Z6, K1
	VPXORD     Z4, Z5, Z8
	VPANDND    Z5, Z7, Z5
	VPORD      Z7, Z5, K1, Z5
	VPXORD     Z7, Z4, Z4
	VPXORD     Z5, Z8, Z8
	VPTESTNMD  Z7, Z8, K1
	BY_PATTERN(columnLayer_lowLanes, Z7)
	VPSUBD     Z7, Z2, K1, Z2
	BY_PATTERN(columnLayer_highLanes, Z7)
	VPSUBD     Z7, Z3, K1, Z3
	ADDQ       R9, CX
	ADDQ       $columnLayer__size, R8
	DECQ       DX
	JNE        layer

	VMOVDQU32 Z2, LOW_SLACK(R13)
	VMOVDQU32 Z3, HIGH_SLACK(R13)
	VMOVDQU32 Z4, LOW_COST(R13)
	VMOVDQU32 Z5, HIGH_COST(R13)
	NEXT_RUN
	RET

// func siftAVX512(e *columns, count int) int
TEXT ·siftAVX512(SB), NOSPLIT, $0-24
	MOVQ      e+0(FP), DI
	MOVQ      count+8(FP), DX
	MOVQ      columns_children(DI), SI
	VPMOVZXBD lanes<>(SB), Z31
	SPLAT(ALLOWED, Z16)
	XORL      CX, CX
	XORL      BX, BX

sift:
	LANES
	VPANDD    LOW_SLACK(SI)(CX*4), Z16, Z0
	VPANDD    HIGH_SLACK(SI)(CX*4), Z0, Z0
	VPCMPEQD  Z16, Z0, K2, K1
	VMOVDQU32 KEY(SI)(CX*4), Z0
	VMOVDQU32 TAGS(DI)(CX*4), Z1
	KEEP(Z0, KEY, SI); KEEP(Z1, TAGS, DI)
	KEPT
	ADDQ      $16, CX
	CMPQ      CX, DX
	JLT       sift
	MOVQ      BX, ret+16(FP)
	VZEROUPPER
	RET

// SLIDE moves one bit of the tile between the two cells that Z2 has.
#define SLIDE(bit, value) \
	INHERIT(PLANE(bit), Z3) \
	VPTESTMD  value, Z0, K1 \
	VPXORD    Z2, Z3, K1, Z3 \
	VMOVDQU32 Z3, PLANE(bit)(R13)

// RECORD adds the moves Z5 to a half of the path, at the bit Z4. A shift that is out of range adds nothing.
#define RECORD(half) \
	INHERIT(half, Z3) \
	VPSLLVD   Z4, Z5, Z6 \
	VPORD     Z6, Z3, Z3 \
	VMOVDQU32 Z3, half(R13)

// func finishAVX512(e *columns)
TEXT ·finishAVX512(SB), NOSPLIT, $0-8
	MOVQ            e+0(FP), DI
	VBROADCASTI32X4 SETTING(setting_placeSteps), Z16
	SPLAT(1, Z17)
	SPLAT(3, Z18)
	SPLAT(32, Z19)
	SPLAT_TILE_BITS

	FOR_EACH_RUN
	KEYS
	INHERIT(PLACE, Z2)
	VPERMILPS Z0, Z16, Z7
	VPADDD    Z2, Z7, Z7
	VMOVDQU32 Z7, PLACE(R13)

	VPSRLD $(const_placeDepth-1), Z2, Z4
	VPANDD Z18, Z0, Z5
	RECORD(LOW_PATH)
	VPSUBD Z19, Z4, Z4
	RECORD(HIGH_PATH)

	VPROLVD Z2, Z17, Z2
	VPROLVD Z7, Z17, Z7
	VPORD   Z7, Z2, Z2
	SLIDE(0, Z20); SLIDE(1, Z21); SLIDE(2, Z22); SLIDE(3, Z23); SLIDE(4, Z24)
	NEXT_RUN
	RET
