//go:build goexperiment.simd

#include "textflag.h"

// VPMADDUBSW takes four activations (a quad) and leaves two 16-bit sums for each output: one of the first two
// activations, and one of the last two. Four quads are added up before widening, so each sum is over eight
// activations. If the positive ones among them total at most 128, and so do the negative ones, then no weights
// of 0 to 255 can overflow it. Rounding may add a half to each, which leaves 124.
DATA limit<>(SB)/4, $124.0
GLOBL limit<>(SB), RODATA|NOPTR, $4
DATA tiny<>(SB)/4, $1e-30
GLOBL tiny<>(SB), RODATA|NOPTR, $4
DATA offset<>(SB)/4, $-128.0
GLOBL offset<>(SB), RODATA|NOPTR, $4
DATA order<>+0(SB)/8, $0x0000000400000000
DATA order<>+8(SB)/8, $0x0000000500000001
DATA order<>+16(SB)/8, $0x0000000600000002
DATA order<>+24(SB)/8, $0x0000000700000003
GLOBL order<>(SB), RODATA|NOPTR, $32
DATA ones<>+0(SB)/8, $0x0001000100010001
DATA ones<>+8(SB)/8, $0x0001000100010001
DATA ones<>+16(SB)/8, $0x0001000100010001
DATA ones<>+24(SB)/8, $0x0001000100010001
GLOBL ones<>(SB), RODATA|NOPTR, $32

// PEAK raises Y8 to the positive and negative totals of the two sums over the 16 activations in a and b.
#define PEAK(a, b) \
	VMAXPS     Y15, a, Y9; \
	VMAXPS     Y15, b, Y10; \
	VADDPS     Y10, Y9, Y9; \
	VADDPS     a, b, Y10; \
	VSUBPS     Y10, Y9, Y10; \
	VHADDPS    Y10, Y9, Y9; \
	VPERM2F128 $1, Y9, Y9, Y10; \
	VADDPS     Y10, Y9, Y9; \
	VMAXPS     Y9, Y8, Y8

// ROUND scales 32 activations by Y9, adds them up in Y10, and stores them as bytes.
#define ROUND(a, b, c, d, at) \
	VMULPS    Y9, a, a; VCVTPS2DQ a, a; VPADDD a, Y10, Y10; \
	VMULPS    Y9, b, b; VCVTPS2DQ b, b; VPADDD b, Y10, Y10; \
	VMULPS    Y9, c, c; VCVTPS2DQ c, c; VPADDD c, Y10, Y10; \
	VMULPS    Y9, d, d; VCVTPS2DQ d, d; VPADDD d, Y10, Y10; \
	VPACKSSDW b, a, a; \
	VPACKSSDW d, c, c; \
	VPACKSSWB c, a, a; \
	VPERMD    a, Y13, a; \
	VMOVDQU   a, at(DI)

// func roundRow(x *float32, rounded *int8, scales *float32, blocks int)
TEXT ·roundRow(SB), NOSPLIT, $0-32
	MOVQ         x+0(FP), SI
	MOVQ         rounded+8(FP), DI
	MOVQ         scales+16(FP), DX
	MOVQ         blocks+24(FP), CX
	MOVQ         DX, BX
	VXORPS       Y15, Y15, Y15
	VXORPS       Y14, Y14, Y14 // the row's total, as rounded
	VMOVDQU      order<>(SB), Y13
	VBROADCASTSS limit<>(SB), Y12

block:
	VMOVUPS      0(SI), Y0
	VMOVUPS      32(SI), Y1
	VMOVUPS      64(SI), Y2
	VMOVUPS      96(SI), Y3
	VMOVUPS      128(SI), Y4
	VMOVUPS      160(SI), Y5
	VMOVUPS      192(SI), Y6
	VMOVUPS      224(SI), Y7
	VBROADCASTSS tiny<>(SB), Y8
	PEAK(Y0, Y1)
	PEAK(Y2, Y3)
	PEAK(Y4, Y5)
	PEAK(Y6, Y7)
	VPERMILPS    $0x4e, Y8, Y9
	VMAXPS       Y9, Y8, Y8
	VPERMILPS    $0xb1, Y8, Y9
	VMAXPS       Y9, Y8, Y8
	VDIVPS       Y8, Y12, Y9
	VDIVPS       Y12, Y8, Y8
	VMOVSS       X8, (DX)
	VPXOR        Y10, Y10, Y10
	ROUND(Y0, Y1, Y2, Y3, 0)
	ROUND(Y4, Y5, Y6, Y7, 32)
	VCVTDQ2PS    Y10, Y10
	VFMADD231PS  Y8, Y10, Y14
	ADDQ         $256, SI
	ADDQ         $64, DI
	ADDQ         $8, DX
	DECQ         CX
	JNZ          block

	VEXTRACTF128 $1, Y14, X0
	VADDPS       X0, X14, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VMULSS       offset<>(SB), X0, X0
	VMOVSS       X0, 4(BX)
	VZEROUPPER
	RET

// In a tile, Y6 to Y11 are 16-bit sums, Y0 to Y5 are a block's 32-bit sums, and (BX) holds the float32 sums.
// Each row has two registers of eight outputs. R8 to R10 are the rows, R11 to R13 their scales, and SI the weights.
#define START(x, low, high) \
	VPBROADCASTD x, Y14; \
	VPMADDUBSW   Y14, Y12, low; \
	VPMADDUBSW   Y14, Y13, high

#define ADD(x, low, high) \
	VPBROADCASTD x, Y14; \
	VPMADDUBSW   Y14, Y12, Y15; \
	VPMADDUBSW   Y14, Y13, Y14; \
	VPADDW       Y15, low, low; \
	VPADDW       Y14, high, high

#define QUAD(op, q) \
	VMOVDQU (64*(q))(SI), Y12; \
	VMOVDQU (64*(q)+32)(SI), Y13; \
	op((4*(q))(R8), Y6, Y7); \
	op((4*(q))(R9), Y8, Y9); \
	op((4*(q))(R10), Y10, Y11)

#define SET(narrow, wide) VPMADDWD Y15, narrow, wide

#define WIDEN(narrow, wide) VPMADDWD Y15, narrow, narrow; VPADDD narrow, wide, wide

#define GROUP(op, q) \
	QUAD(START, q); QUAD(ADD, q+1); QUAD(ADD, q+2); QUAD(ADD, q+3); \
	VMOVDQU ones<>(SB), Y15; \
	op(Y6, Y0); op(Y7, Y1); op(Y8, Y2); op(Y9, Y3); op(Y10, Y4); op(Y11, Y5)

#define SCALE(scales, low, high, at) \
	VBROADCASTSS (scales), Y14; \
	VCVTDQ2PS    low, low; \
	VCVTDQ2PS    high, high; \
	VFMADD213PS  (at)(BX), Y14, low; \
	VFMADD213PS  (at+32)(BX), Y14, high; \
	VMOVAPS      low, (at)(BX); \
	VMOVAPS      high, (at+32)(BX); \
	ADDQ         $8, scales

#define BEGIN(scales, at) \
	VBROADCASTSS 4(scales), Y0; \
	VMOVAPS      Y0, (at)(BX); \
	VMOVAPS      Y0, (at+32)(BX)

#define FINISH(low, high) \
	VFMADD213PS (AX), Y12, low; \
	VFMADD213PS 32(AX), Y13, high; \
	VMOVUPS     low, (DI); \
	VMOVUPS     high, 32(DI); \
	ADDQ        DX, DI

// func multiplyTile(x *int8, xStride int, scales *float32, scaleStride int, weights *uint8, pairs int, bias, out *float32, outStride int)
TEXT ·multiplyTile(SB), NOSPLIT, $224-72
	MOVQ x+0(FP), R8
	MOVQ xStride+8(FP), AX
	LEAQ (R8)(AX*1), R9
	LEAQ (R8)(AX*2), R10
	MOVQ scales+16(FP), R11
	MOVQ scaleStride+24(FP), AX
	LEAQ (R11)(AX*1), R12
	LEAQ (R11)(AX*2), R13
	MOVQ weights+32(FP), SI
	MOVQ pairs+40(FP), CX
	SHLQ $1, CX
	LEAQ 31(SP), BX
	ANDQ $-32, BX
	BEGIN(R11, 0)
	BEGIN(R12, 64)
	BEGIN(R13, 128)

block:
	GROUP(SET, 0)
	GROUP(WIDEN, 4)
	GROUP(WIDEN, 8)
	GROUP(WIDEN, 12)
	SCALE(R11, Y0, Y1, 0)
	SCALE(R12, Y2, Y3, 64)
	SCALE(R13, Y4, Y5, 128)
	ADDQ  $64, R8
	ADDQ  $64, R9
	ADDQ  $64, R10
	ADDQ  $1024, SI
	DECQ  CX
	TESTQ $1, CX
	JNZ   block
	ADDQ  $64, SI // past the pair's scales
	TESTQ CX, CX
	JNZ   block

	VCVTPH2PS -32(SI), Y12
	VCVTPH2PS -16(SI), Y13
	MOVQ      bias+48(FP), AX
	MOVQ      out+56(FP), DI
	MOVQ      outStride+64(FP), DX
	FINISH(Y0, Y1)
	FINISH(Y2, Y3)
	FINISH(Y4, Y5)
	VZEROUPPER
	RET
