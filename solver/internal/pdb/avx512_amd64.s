//go:build !purego

// The passes of a vector kernel with AVX-512, which a test holds to expandPortably.

#include "go_asm.h"
#include "textflag.h"
#include "kernel_amd64.h"

// SPLAT puts a constant in every lane.
#define SPLAT(constant, into) \
	MOVL         $(constant), AX \
	VPBROADCASTD AX, into

// func generateAVX512(e *expander, first int) int
//
// It takes one parent at a time, with a lane for each move. X1 has the keys but for their states.
TEXT ·generateAVX512(SB), NOSPLIT, $0-24
	MOVQ    e+0(FP), DI
	MOVQ    first+8(FP), R8
	MOVQ    expander_pruner(DI), R9
	VMOVDQU moveKeys<>(SB), X1
	SPLAT(1, X2)
	XORL    CX, CX

parent:
	MOVL        STACK(const_cursorField)(DI)(R8*4), AX
	MOVBLZX     AX, BX
	SHLL        $4, BX
	SHRL        $16, AX
	VPMOVZXWD   (R9)(AX*8), X0
	VPAND       expander_legal(DI)(BX*1), X0, X0
	VPSHUFD     $0x1b, X0, X0                    // reverses the lanes
	VPTESTMD    X0, X0, K1
	VPSLLD      $16, X0, X0
	VPOR        X1, X0, X0
	VPCOMPRESSD X0, K1, X0
	VMOVDQU     X0, KEYS(DI)(CX*4)
	KMOVW       K1, AX
	POPCNTL     AX, AX
	ADDQ        AX, CX
	VPADDD      X2, X1, X1
	INCQ        R8
	CMPQ        R8, expander_size(DI)
	JLT         parent
	MOVQ        CX, ret+16(FP)
	RET

// PARENT takes a field from the parent of each key in Z0. A batch fills two vectors.
#define PARENT(field, base, into) \
	VMOVDQU32 STACK(field)(base), into \
	VPERMT2D  (STACK(field)+64)(base), Z0, into

// XOR64 shifts a value as a 64-bit word would be, and adds it to that word's
// halves by exclusive or. A shift that is negative or above 31 gives 0.
#define XOR64(value, shift, low, high) \
	VPSLLVD shift, value, Z14 \
	VPXORD  Z14, low, low \
	VPSUBD  Z18, shift, Z14 \
	VPSLLVD Z14, value, Z14 \
	VPXORD  Z14, high, high

// PASS takes the next tile out of Z9. If it is of the pattern Z11, it adds to Z12
// what passing it downwards does to the order: the larger tile's weight, less if that is the one that moves, Z10.
#define PASS \
	VPSRLD   $4, Z9, Z9 \
	VPANDD   Z17, Z9, Z13 \
	VPERMD   Z24, Z13, Z14 \
	VPCMPEQD Z14, Z11, K1 \
	VPCMPGTD Z13, Z10, K2 \
	VPMAXUD  Z13, Z10, Z13 \
	VPERMD   Z25, Z13, Z13 \
	VPSUBD   Z13, Z15, K2, Z13 \
	VPADDD   Z13, Z12, K1, Z12

// PLACE writes a pattern's placement. Where it is the moved one, it flips the
// cells Z7 and adds Z12 first, and leaves a copy in Z8.
#define PLACE(pattern, number) \
	PARENT(const_firstPlacement+pattern, R8, Z13) \
	VPCMPEQD  number, Z11, K1 \
	VPXORD    Z7, Z13, K1, Z13 \
	VPADDD    Z12, Z13, K1, Z13 \
	VMOVDQA32 Z13, K1, Z8 \
	VMOVDQU32 Z13, CHILD(const_firstPlacement+pattern)(R9)

// func slideAVX512(e *expander, tiles *tileColumns, first, count int)
TEXT ·slideAVX512(SB), NOSPLIT, $0-32
	MOVQ      e+0(FP), DI
	MOVQ      tiles+8(FP), BX
	MOVQ      first+16(FP), SI
	MOVQ      count+24(FP), DX
	LEAQ      (DI)(SI*4), SI
	VPXORD    Z15, Z15, Z15
	SPLAT(1, Z16)
	SPLAT(15, Z17)
	SPLAT(32, Z18)
	SPLAT(2, Z19)
	SPLAT(3, Z20)
	SPLAT(16, Z21)
	SPLAT(0xff00, Z22)
	SPLAT(0xffff, Z23)
	VMOVDQU32 tileColumns_pattern(BX), Z24
	VPSLLD    $16, tileColumns_weight(BX), Z25
	SPLAT(0x100, Z26)
	VPMOVZXBD expander_images(DI), Z27
	XORL      CX, CX

children:
	// Z1 is the move, Z2 the blank's cell and Z3 the cell that the tile slides from.
	VMOVDQU32 KEYS(DI)(CX*4), Z0
	VPSRLD    $5, Z0, Z1
	VPANDD    Z20, Z1, Z1
	PARENT(const_cursorField, SI, Z4)
	VPANDD    Z17, Z4, Z2
	VPERMD    expander_steps(DI), Z1, Z3
	VPADDD    Z2, Z3, Z3

	// Z4 is the parent's depth, in its byte.
	VPANDD    Z22, Z4, Z4
	VPANDND   Z0, Z23, Z5
	VPADDD    Z4, Z5, Z5
	VPADDD    Z26, Z5, Z5
	VPADDD    Z3, Z5, Z5
	VMOVDQU32 Z5, CHILD(const_cursorField)(DI)(CX*4)
	VPSRLD    $7, Z4, Z4
	PARENT(const_pathLow, SI, Z5)
	PARENT(const_pathHigh, SI, Z6)
	XOR64(Z1, Z4, Z5, Z6)
	VMOVDQU32 Z5, CHILD(const_pathLow)(DI)(CX*4)
	VMOVDQU32 Z6, CHILD(const_pathHigh)(DI)(CX*4)

	// R8, R9 and R10 are the view's parents, children and lookups, and R11 counts the views down.
	LEAQ (4*const_stackRoom*const_firstView)(SI), R8
	LEAQ (4*const_childRoom*const_firstView)(DI)(CX*4), R9
	LEAQ LOOKUPS(DI)(CX*4), R10
	MOVQ expander_views(DI), R11

view:
	// Z4 and Z1 are where the two cells are in the board, Z5 and Z6. Z7 is the first of them, and Z8 their distance.
	PARENT(const_boardLow, R8, Z5)
	PARENT(const_boardHigh, R8, Z6)
	VPSLLD  $2, Z2, Z4
	VPSLLD  $2, Z3, Z1
	VPMINUD Z4, Z1, Z7
	VPMAXUD Z4, Z1, Z8
	VPSUBD  Z7, Z8, Z8

	// Z9 is the board from the first cell on.
	VPSRLVD    Z7, Z5, Z9
	VPSUBD     Z7, Z18, Z13
	VPSLLVD    Z13, Z6, Z13
	VPSUBD     Z18, Z7, Z14
	VPSRLVD    Z14, Z6, Z14
	VPTERNLOGD $0xfe, Z13, Z14, Z9 // Z9 | Z13 | Z14

	// One of the cells is 0, so together they are the tile, Z10. Z9 keeps what is before the second.
	VPSRLVD   Z8, Z9, Z10
	VPORD     Z9, Z10, Z10
	VPANDD    Z17, Z10, Z10
	VPSLLVD   Z8, Z16, Z13
	VPSUBD    Z16, Z13, Z13
	VPANDD    Z13, Z9, Z9
	XOR64(Z10, Z4, Z5, Z6)
	XOR64(Z10, Z1, Z5, Z6)
	VMOVDQU32 Z5, CHILD(const_boardLow)(R9)
	VMOVDQU32 Z6, CHILD(const_boardHigh)(R9)

	// Z11 is the tile's pattern, and Z12 the change of its order, which is the opposite upwards.
	VPERMD   Z24, Z10, Z11
	VPXORD   Z12, Z12, Z12
	PASS; PASS; PASS
	VPCMPGTD Z2, Z3, K1
	VPSUBD   Z12, Z15, K1, Z12
	VPSLLVD  Z2, Z16, Z7
	VPSLLVD  Z3, Z16, Z13
	VPORD    Z13, Z7, Z7
	PLACE(0, Z15); PLACE(1, Z16); PLACE(2, Z19)

	// The pattern's cost falls.
	VPSLLD    $3, Z11, Z11
	VMOVDQU32 Z11, lookups_costShift(R10)
	VPSLLVD   Z11, Z16, Z11
	PARENT(const_costsField, R8, Z13)
	VPSUBD    Z11, Z13, Z13
	VMOVDQU32 Z13, CHILD(const_costsField)(R9)

	VPANDD    Z23, Z8, Z13
	VMOVDQU32 Z13, lookups_taken(R10)
	VPMULLD   Z20, Z3, Z13
	VPADDD    Z21, Z13, Z13
	VMOVDQU32 Z13, lookups_roomShift(R10)
	VPERMD    tileColumns_stride(BX), Z10, Z13
	VMOVDQU32 Z13, lookups_stride(R10)
	VPERMD    tileColumns_first(BX), Z10, Z13
	VPSRLD    $16, Z8, Z8
	VPADDD    Z8, Z13, Z13
	VMOVDQU32 Z13, lookups_entry(R10)

	VPERMD Z27, Z2, Z2
	VPERMD Z27, Z3, Z3
	ADDQ   $(4*const_stackRoom*const_viewFields), R8
	ADDQ   $(4*const_childRoom*const_viewFields), R9
	ADDQ   $lookups__size, R10
	DECQ   R11
	JNZ    view

	ADDQ $const_lanes, CX
	CMPQ CX, DX
	JLT  children
	VZEROUPPER
	RET

// func admitAVX512(e *expander, data *byte, first, count int) int
//
// BX counts the children kept.
TEXT ·admitAVX512(SB), NOSPLIT, $0-40
	MOVQ   e+0(FP), DI
	MOVQ   data+8(FP), R12
	MOVQ   first+16(FP), SI
	MOVQ   count+24(FP), DX
	LEAQ   (DI)(SI*4), SI
	VPXORD Z15, Z15, Z15
	SPLAT(1, Z16)
	SPLAT(2, Z17)
	SPLAT(const_oneDetour, Z18)
	XORL   BX, BX
	XORL   CX, CX

children:
	// K3 has the lanes that hold children, and K2 those that are allowed so far.
	MOVQ  DX, AX
	SUBQ  CX, AX
	MOVL  $-1, R11
	BZHIL AX, R11, R11
	KMOVW R11, K3
	KMOVW K3, K2
	LEAQ  (4*const_childRoom*const_firstView)(DI)(CX*4), R9
	LEAQ  LOOKUPS(DI)(CX*4), R10
	MOVQ  expander_views(DI), R11
	MOVL  $const_firstView, R13                             // the fields in use

view:
	// Z0 has the entry in its lowest bit.
	VMOVDQU32  lookups_entry(R10), Z1
	VPSRLD     $5, Z1, Z2
	VPXORD     Z0, Z0, Z0
	KMOVW      K3, K1
	VPGATHERDD (R12)(Z2*4), K1, Z0
	VPRORVD    Z1, Z0, Z0

	// This is costs.after. K1 has the costs that rise.
	VMOVDQU32 CHILD(const_costsField)(R9), Z3
	VMOVDQU32 lookups_costShift(R10), Z4
	VPSRLVD   Z4, Z3, Z5
	VPSRLD    $1, Z5, Z5
	VPXORD    Z5, Z0, Z0
	VPTESTMD  Z16, Z0, K1
	VPSLLVD   Z4, Z17, Z4
	VPSUBD    Z18, Z4, Z4
	VPADDD    Z4, Z3, K1, Z3
	VMOVDQU32 Z3, CHILD(const_costsField)(R9)
	VPCMPD    $5, Z15, Z3, K2, K2             // not less than 0

	ADDQ $(4*const_childRoom*const_viewFields), R9
	ADDQ $lookups__size, R10
	ADDQ $const_viewFields, R13
	DECQ R11
	JNZ  view

	LEAQ CHILD(0)(DI)(CX*4), R9
	LEAQ STACK(0)(SI)(BX*4), R8

field:
	VMOVDQU32     (R9), Z0
	VPCOMPRESSD.Z Z0, K2, Z0
	VMOVDQU32     Z0, (R8)
	ADDQ          $(4*const_childRoom), R9
	ADDQ          $(4*const_stackRoom), R8
	DECQ          R13
	JNZ           field

	KMOVW   K2, AX
	POPCNTL AX, AX
	ADDQ    AX, BX
	ADDQ    $const_lanes, CX
	CMPQ    CX, DX
	JLT     children
	MOVQ    BX, ret+32(FP)
	VZEROUPPER
	RET
