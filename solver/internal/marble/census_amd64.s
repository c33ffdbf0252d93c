//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SPLAT puts a letter in every byte.
#define SPLAT(letter, into) \
	MOVL         $(letter), AX \
	VPBROADCASTB AX, into

// COUNT adds the cells in Z16 that hold a letter to one kind of the census in BX.
#define COUNT(letter, kind) \
	VPCMPEQB letter, Z16, K2 \
	KMOVQ    K2, AX \
	POPCNTQ  AX, AX \
	SHLQ     $(16*kind), AX \
	ADDQ     AX, BX

// func countAVX512(cells []byte) census
//
// It is countPortably, 64 cells at a time. The registers from Z16 on need no VZEROUPPER.
TEXT ·countAVX512(SB), NOSPLIT, $0-32
	MOVQ cells_base+0(FP), SI
	MOVQ cells_len+8(FP), CX
	SPLAT(const_Red, Z17)
	SPLAT(const_Blue, Z18)
	SPLAT(const_Hole, Z19)
	SPLAT(const_Wall, Z20)
	SPLAT(const_Floor, Z21)
	XORL BX, BX

block:
	// Past the last cell it loads nothing, and the bytes are zero.
	MOVQ       $-1, AX
	BZHIQ      CX, AX, DX
	CMPQ       CX, $64
	CMOVQLT    DX, AX
	KMOVQ      AX, K1
	VMOVDQU8.Z (SI), K1, Z16
	COUNT(Z17, 0)
	COUNT(Z18, 1)
	COUNT(Z19, 2)
	COUNT(Z20, 3)
	COUNT(Z21, 3)
	ADDQ       $64, SI
	SUBQ       $64, CX
	JGT        block
	MOVQ       BX, ret+24(FP)
	RET
