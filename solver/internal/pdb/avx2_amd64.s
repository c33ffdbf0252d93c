//go:build !purego

// The passes of a vector kernel with AVX2, which a test holds to expandPortably.
//
// AVX2 picks among only eight numbers at once, so eight children in a row must
// come from eight parents in a row. Every parent therefore gets a key. One whose
// moves are all redundant keeps them, and admitAVX2 drops them.

#include "go_asm.h"
#include "textflag.h"
#include "kernel_amd64.h"

// CONSTANT defines a vector with one number in every lane. AVX2 has too few registers to hold them all.
#define CONSTANT(name, number) \
	DATA  name+0(SB)/8, $((number)*0x100000001) \
	DATA  name+8(SB)/8, $((number)*0x100000001) \
	DATA  name+16(SB)/8, $((number)*0x100000001) \
	DATA  name+24(SB)/8, $((number)*0x100000001) \
	GLOBL name(SB), RODATA|NOPTR, $32

CONSTANT(one<>, 1)
CONSTANT(two<>, 2)
CONSTANT(three<>, 3)
CONSTANT(fifteen<>, 15)
CONSTANT(sixteen<>, 16)
CONSTANT(thirtyOne<>, 31)
CONSTANT(thirtyTwo<>, 32)
CONSTANT(oneDeeper<>, 0x100)
CONSTANT(depthBits<>, 0xff00)
CONSTANT(lowHalf<>, 0xffff)
CONSTANT(halfOnes<>, 0x00010001)
CONSTANT(byteOnes<>, 0x01010101)
CONSTANT(nibbles<>, 0x0f0f0f0f)
CONSTANT(oneDetour<>, const_oneDetour)

// The numbers of the lanes, a byte each.
DATA  lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

// func generateAVX2(e *expander, first int) int
//
// It takes one parent at a time, with a lane for each move. X1 has the keys but for their states.
TEXT ·generateAVX2(SB), NOSPLIT, $0-24
	MOVQ    e+0(FP), DI
	MOVQ    first+8(FP), R8
	MOVQ    expander_pruner(DI), R9
	MOVQ    ·packings(SB), R12
	VMOVDQU moveKeys<>(SB), X1
	VPXOR   X15, X15, X15
	XORL    CX, CX

parent:
	// BX has a bit for each legal move, and AX for those that are not redundant either.
	MOVL      STACK(const_cursorField)(DI)(R8*4), AX
	MOVBLZX   AX, BX
	SHLL      $4, BX
	SHRL      $16, AX
	VPMOVZXWD (R9)(AX*8), X0
	VPSHUFD   $0x1b, X0, X0                         // reverses the lanes
	VPSHUFD   $0x1b, expander_legal(DI)(BX*1), X2
	VPCMPGTD  X15, X0, X3
	VMOVMSKPS X2, BX
	VMOVMSKPS X3, AX
	ANDL      BX, AX
	CMOVLEQ   BX, AX

	VPSLLD    $16, X0, X0
	VPOR      X1, X0, X0
	VPMOVZXBD (R12)(AX*8), X2
	VPERMILPS X2, X0, X0
	VMOVDQU   X0, KEYS(DI)(CX*4)
	POPCNTL   AX, AX
	ADDQ      AX, CX
	VPADDD    one<>(SB), X1, X1
	INCQ      R8
	CMPQ      R8, expander_size(DI)
	JLT       parent
	MOVQ      CX, ret+16(FP)
	RET

// PARENT takes a field from each child's parent. Y0 counts them from the first child's, which is at base.
#define PARENT(field, base, into) VPERMD STACK(field)(base), Y0, into

// XOR64 shifts a value as a 64-bit word would be, and adds it to that word's
// halves by exclusive or. A shift that is negative or above 31 gives 0.
#define XOR64(value, shift, low, high) \
	VPSLLVD shift, value, Y14 \
	VPXOR   Y14, low, low \
	VPSUBD  thirtyTwo<>(SB), shift, Y14 \
	VPSLLVD Y14, value, Y14 \
	VPXOR   Y14, high, high

// BYTES looks up each byte of an index in a table of 16.
#define BYTES(table, index, into) \
	VBROADCASTI128 table, into \
	VPSHUFB        index, into, into

// PLACE writes a pattern's placement. Where it is the moved one, it flips the
// cells Y7 and adds Y12 first, and adds a copy to Y8.
#define PLACE(pattern, number) \
	PARENT(const_firstPlacement+pattern, R8, Y13) \
	VPCMPEQD  number, Y11, Y14 \
	VPXOR     Y7, Y13, Y9 \
	VPADDD    Y12, Y9, Y9 \
	VPAND     Y14, Y9, Y9 \
	VPANDN    Y13, Y14, Y13 \
	VPOR      Y9, Y8, Y8 \
	VPOR      Y9, Y13, Y13 \
	VMOVDQU   Y13, CHILD(const_firstPlacement+pattern)(R9)

// func slideAVX2(e *expander, tiles *tileColumns, first, count int)
TEXT ·slideAVX2(SB), NOSPLIT, $0-32
	MOVQ    e+0(FP), DI
	MOVQ    tiles+8(FP), BX
	MOVQ    first+16(FP), SI
	MOVQ    count+24(FP), DX
	LEAQ    (DI)(SI*4), SI
	VMOVDQU one<>(SB), Y15
	XORL    CX, CX

children:
	// R8 is the first child's parent.
	MOVL         KEYS(DI)(CX*4), AX
	ANDL         $31, AX
	LEAQ         (SI)(AX*4), R8
	VMOVDQU      KEYS(DI)(CX*4), Y5
	VPBROADCASTD X5, Y0
	VPSUBD       Y0, Y5, Y0

	// Y1 is the move, Y2 the blank's cell and Y3 the cell that the tile slides from.
	VPSRLD $5, Y5, Y1
	VPAND  three<>(SB), Y1, Y1
	PARENT(const_cursorField, R8, Y4)
	VPAND  fifteen<>(SB), Y4, Y2
	VPERMD expander_steps(DI), Y1, Y3
	VPADDD Y2, Y3, Y3

	// Y4 is the parent's depth, in its byte.
	VPAND    depthBits<>(SB), Y4, Y4
	VPADDD   oneDeeper<>(SB), Y4, Y6
	VPADDD   Y3, Y6, Y6
	VPBLENDW $0x55, Y6, Y5, Y5                           // keeps the state from the key
	VMOVDQU  Y5, CHILD(const_cursorField)(DI)(CX*4)
	VPSRLD   $7, Y4, Y4
	PARENT(const_pathLow, R8, Y5)
	PARENT(const_pathHigh, R8, Y6)
	XOR64(Y1, Y4, Y5, Y6)
	VMOVDQU  Y5, CHILD(const_pathLow)(DI)(CX*4)
	VMOVDQU  Y6, CHILD(const_pathHigh)(DI)(CX*4)

	// R8, R9 and R10 are the view's parents, children and lookups, and R11 counts the views down.
	ADDQ $(4*const_stackRoom*const_firstView), R8
	LEAQ (4*const_childRoom*const_firstView)(DI)(CX*4), R9
	LEAQ LOOKUPS(DI)(CX*4), R10
	MOVQ expander_views(DI), R11

view:
	// Y4 and Y1 are where the two cells are in the board, Y5 and Y6. Y7 is the first of them, and Y8 their distance.
	PARENT(const_boardLow, R8, Y5)
	PARENT(const_boardHigh, R8, Y6)
	VPSLLD  $2, Y2, Y4
	VPSLLD  $2, Y3, Y1
	VPMINUD Y4, Y1, Y7
	VPMAXUD Y4, Y1, Y8
	VPSUBD  Y7, Y8, Y8

	// Y9 is the board from the first cell on.
	VPSRLVD Y7, Y5, Y9
	VPSUBD  thirtyTwo<>(SB), Y7, Y14
	VPXOR   Y13, Y13, Y13
	VPSUBD  Y14, Y13, Y13
	VPSLLVD Y13, Y6, Y13
	VPSRLVD Y14, Y6, Y14
	VPOR    Y13, Y9, Y9
	VPOR    Y14, Y9, Y9

	// One of the cells is 0, so together they are the tile, Y10. Y9 keeps what is between them.
	VPSRLVD Y8, Y9, Y10
	VPOR    Y9, Y10, Y10
	VPAND   fifteen<>(SB), Y10, Y10
	VPSLLVD Y8, Y15, Y13
	VPSUBD  Y15, Y13, Y13
	VPAND   Y13, Y9, Y9
	VPSRLD  $4, Y9, Y9
	XOR64(Y10, Y4, Y5, Y6)
	XOR64(Y10, Y1, Y5, Y6)
	VMOVDQU Y5, CHILD(const_boardLow)(R9)
	VMOVDQU Y6, CHILD(const_boardHigh)(R9)

	// Y9 gets a byte for each tile that is passed, and Y10 the tile in every byte. Y11 is its pattern.
	VPSLLD  $12, Y9, Y13
	VPOR    Y13, Y9, Y9
	VPAND   nibbles<>(SB), Y9, Y9
	VPMULLD byteOnes<>(SB), Y10, Y10
	BYTES(tileColumns_patternBytes(BX), Y10, Y11)
	BYTES(tileColumns_patternBytes(BX), Y9, Y12)

	// Passing one of the same pattern downwards adds the larger tile's weight to the
	// order, or takes it away if that is the tile that moves. Y12 has those signs, and
	// then the sum, which is the opposite upwards.
	VPCMPEQB   Y11, Y12, Y12
	VPSUBB     Y9, Y10, Y13
	VPSIGNB    Y13, Y12, Y12
	VPMAXUB    Y9, Y10, Y9
	BYTES(tileColumns_weightLow(BX), Y9, Y13)
	BYTES(tileColumns_weightHigh(BX), Y9, Y14)
	VPMADDUBSW Y12, Y13, Y13
	VPMADDUBSW Y12, Y14, Y14
	VPSLLW     $8, Y14, Y14
	VPADDW     Y13, Y14, Y12
	VPMADDWD   halfOnes<>(SB), Y12, Y12
	VPSUBD     Y3, Y2, Y13
	VPSIGND    Y13, Y12, Y12
	VPSLLD     $16, Y12, Y12

	VPSRLD  $24, Y11, Y11
	VPSLLVD Y2, Y15, Y7
	VPSLLVD Y3, Y15, Y13
	VPOR    Y13, Y7, Y7
	VPXOR   Y8, Y8, Y8
	PLACE(0, Y8); PLACE(1, Y15); PLACE(2, two<>(SB))

	VPAND   lowHalf<>(SB), Y8, Y13
	VMOVDQU Y13, lookups_taken(R10)
	VPADDD  Y3, Y3, Y13
	VPADDD  Y3, Y13, Y13
	VPADDD  sixteen<>(SB), Y13, Y13
	VMOVDQU Y13, lookups_roomShift(R10)
	VPERMD  tileColumns_patternStride(BX), Y11, Y13
	VMOVDQU Y13, lookups_stride(R10)
	VPERMD  tileColumns_patternFirst(BX), Y11, Y13
	VPSRLD  $16, Y8, Y8
	VPADDD  Y8, Y13, Y13
	VMOVDQU Y13, lookups_entry(R10)

	// The pattern's cost falls.
	VPSLLD  $3, Y11, Y11
	VMOVDQU Y11, lookups_costShift(R10)
	VPSLLVD Y11, Y15, Y11
	PARENT(const_costsField, R8, Y13)
	VPSUBD  Y11, Y13, Y13
	VMOVDQU Y13, CHILD(const_costsField)(R9)

	// The higher bytes of a lane are 0, and cell 0 is its own image.
	VBROADCASTI128 expander_images(DI), Y13
	VPSHUFB        Y2, Y13, Y2
	VPSHUFB        Y3, Y13, Y3
	ADDQ           $(4*const_stackRoom*const_viewFields), R8
	ADDQ           $(4*const_childRoom*const_viewFields), R9
	ADDQ           $lookups__size, R10
	DECQ           R11
	JNZ            view

	ADDQ $8, CX
	CMPQ CX, DX
	JLT  children
	VZEROUPPER
	RET

// func locate(l *lookups, rooms *[65536]setRooms, data *byte, count int)
TEXT ·locate(SB), NOSPLIT, $0-32
	MOVQ l+0(FP), R10
	MOVQ rooms+8(FP), R8
	MOVQ data+16(FP), R9
	MOVQ count+24(FP), DX
	XORL CX, CX

child:
	MOVL       lookups_taken(R10)(CX*4), AX
	MOVQ       (R8)(AX*8), AX
	MOVL       lookups_roomShift(R10)(CX*4), BX
	SHRXQ      BX, AX, BX
	ANDL       $7, BX
	MOVWLZX    AX, AX
	ADDL       BX, AX
	IMULL      lookups_stride(R10)(CX*4), AX
	ADDL       lookups_entry(R10)(CX*4), AX
	MOVL       AX, lookups_entry(R10)(CX*4)
	SHRL       $3, AX
	PREFETCHT0 (R9)(AX*1)
	INCQ       CX
	CMPQ       CX, DX
	JLT        child
	RET

// func admitAVX2(e *expander, data *byte, first, count int) int
//
// BX counts the children kept.
TEXT ·admitAVX2(SB), NOSPLIT, $0-40
	MOVQ      e+0(FP), DI
	MOVQ      data+8(FP), R12
	MOVQ      first+16(FP), SI
	MOVQ      count+24(FP), DX
	LEAQ      (DI)(SI*4), SI
	VPMOVZXBD lanes<>(SB), Y14
	VMOVDQU   two<>(SB), Y13
	VPXOR     Y15, Y15, Y15
	XORL      BX, BX
	XORL      CX, CX

children:
	// Y6 has all bits set in the lanes that hold children. Y7 is negative in those that are allowed so far.
	MOVQ         DX, AX
	SUBQ         CX, AX
	VMOVD        AX, X6
	VPBROADCASTD X6, Y6
	VPCMPGTD     Y14, Y6, Y6
	VPCMPEQW     CHILD(const_cursorField)(DI)(CX*4), Y15, Y7 // a redundant move's state is 0
	VPANDN       Y6, Y7, Y7
	LEAQ         (4*const_childRoom*const_firstView)(DI)(CX*4), R9
	LEAQ         LOOKUPS(DI)(CX*4), R10
	MOVQ         expander_views(DI), R11
	MOVL         $const_firstView, R13                       // the fields in use

view:
	// Y0 has the entry in its lowest bit.
	VMOVDQU    lookups_entry(R10), Y1
	VPSRLD     $5, Y1, Y2
	VPXOR      Y0, Y0, Y0
	VMOVDQA    Y6, Y3
	VPGATHERDD Y3, (R12)(Y2*4), Y0
	VPAND      thirtyOne<>(SB), Y1, Y1
	VPSRLVD    Y1, Y0, Y0

	// This is costs.after. Y0 is 1 where the cost rises.
	VMOVDQU CHILD(const_costsField)(R9), Y3
	VMOVDQU lookups_costShift(R10), Y4
	VPSRLVD Y4, Y3, Y5
	VPSRLD  $1, Y5, Y5
	VPXOR   Y5, Y0, Y0
	VPAND   one<>(SB), Y0, Y0
	VPSLLVD Y4, Y13, Y4
	VPSUBD  oneDetour<>(SB), Y4, Y4
	VPSIGND Y0, Y4, Y4
	VPADDD  Y4, Y3, Y3
	VMOVDQU Y3, CHILD(const_costsField)(R9)
	VPANDN  Y7, Y3, Y7

	ADDQ $(4*const_childRoom*const_viewFields), R9
	ADDQ $lookups__size, R10
	ADDQ $const_viewFields, R13
	DECQ R11
	JNZ  view

	VMOVMSKPS Y7, AX
	MOVQ      ·packings(SB), R9
	VPMOVZXBD (R9)(AX*8), Y1
	LEAQ      CHILD(0)(DI)(CX*4), R9
	LEAQ      STACK(0)(SI)(BX*4), R8

field:
	VPERMD  (R9), Y1, Y0
	VMOVDQU Y0, (R8)
	ADDQ    $(4*const_childRoom), R9
	ADDQ    $(4*const_stackRoom), R8
	DECQ    R13
	JNZ     field

	POPCNTL AX, AX
	ADDQ    AX, BX
	ADDQ    $8, CX
	CMPQ    CX, DX
	JLT     children
	MOVQ    BX, ret+32(FP)
	VZEROUPPER
	RET
