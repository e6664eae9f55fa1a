//go:build goexperiment.simd

#include "textflag.h"

#define ROW(a, low, high) \
	VBROADCASTSS a, Y10; \
	VFMADD231PS  Y8, Y10, low; \
	VFMADD231PS  Y9, Y10, high

// func combine(a *float32, rowStride, step int, b *lanes, n int, out *lanes)
TEXT ·combine(SB), NOSPLIT, $0-48
	MOVQ   a+0(FP), SI
	MOVQ   rowStride+8(FP), AX
	MOVQ   step+16(FP), DX
	MOVQ   b+24(FP), BX
	MOVQ   n+32(FP), CX
	MOVQ   out+40(FP), DI
	LEAQ   (AX)(AX*2), R8
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7

next:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	ROW((SI), Y0, Y1)
	ROW((SI)(AX*1), Y2, Y3)
	ROW((SI)(AX*2), Y4, Y5)
	ROW((SI)(R8*1), Y6, Y7)
	ADDQ    DX, SI
	ADDQ    $64, BX
	DECQ    CX
	JNZ     next

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VMOVUPS Y4, 128(DI)
	VMOVUPS Y5, 160(DI)
	VMOVUPS Y6, 192(DI)
	VMOVUPS Y7, 224(DI)
	VZEROUPPER
	RET

// e^x is 2^n times 2^f, with n the whole number nearest x·log2(e). Six terms of the series after the 1 give 2^f
// to 2e-7. n stops at -60, which weighs nothing, and keeps later products clear of the slow subnormal numbers.
DATA series<>+0(SB)/4, $1.44269504
DATA series<>+4(SB)/4, $-60.0
DATA series<>+8(SB)/4, $1.0
DATA series<>+12(SB)/4, $0.693147181
DATA series<>+16(SB)/4, $0.240226507
DATA series<>+20(SB)/4, $0.0555041087
DATA series<>+24(SB)/4, $0.00961812911
DATA series<>+28(SB)/4, $0.00133335581
DATA series<>+32(SB)/4, $0.000154035304
GLOBL series<>(SB), RODATA|NOPTR, $36

#define EXP(at, peak, sum) \
	VMOVUPS     at(SI), Y4; \
	VSUBPS      peak, Y4, Y4; \
	VMULPS      Y7, Y4, Y4; \
	VMAXPS      Y4, Y8, Y4; \
	VCVTPS2DQ   Y4, Y5; \
	VCVTDQ2PS   Y5, Y6; \
	VSUBPS      Y6, Y4, Y4; \
	VMOVAPS     Y15, Y6; \
	VFMADD213PS Y14, Y4, Y6; \
	VFMADD213PS Y13, Y4, Y6; \
	VFMADD213PS Y12, Y4, Y6; \
	VFMADD213PS Y11, Y4, Y6; \
	VFMADD213PS Y10, Y4, Y6; \
	VFMADD213PS Y9, Y4, Y6; \
	VPSLLD      $23, Y5, Y5; \
	VPADDD      Y5, Y6, Y6; \
	VMOVUPS     Y6, at(SI); \
	VADDPS      Y6, sum, sum

// func exponentiate(rows *lanes, n int, inverse *lanes)
TEXT ·exponentiate(SB), NOSPLIT, $0-24
	MOVQ    rows+0(FP), SI
	MOVQ    n+8(FP), CX
	VMOVUPS (SI), Y0
	VMOVUPS 32(SI), Y1

largest:
	VMAXPS (SI), Y0, Y0
	VMAXPS 32(SI), Y1, Y1
	ADDQ   $64, SI
	DECQ   CX
	JNZ    largest

	MOVQ         rows+0(FP), SI
	MOVQ         n+8(FP), CX
	VXORPS       Y2, Y2, Y2
	VXORPS       Y3, Y3, Y3
	VBROADCASTSS series<>+0(SB), Y7
	VBROADCASTSS series<>+4(SB), Y8
	VBROADCASTSS series<>+8(SB), Y9
	VBROADCASTSS series<>+12(SB), Y10
	VBROADCASTSS series<>+16(SB), Y11
	VBROADCASTSS series<>+20(SB), Y12
	VBROADCASTSS series<>+24(SB), Y13
	VBROADCASTSS series<>+28(SB), Y14
	VBROADCASTSS series<>+32(SB), Y15

row:
	EXP(0, Y0, Y2)
	EXP(32, Y1, Y3)
	ADDQ $64, SI
	DECQ CX
	JNZ  row

	MOVQ    inverse+16(FP), DI
	VDIVPS  Y2, Y9, Y2
	VDIVPS  Y3, Y9, Y3
	VMOVUPS Y2, (DI)
	VMOVUPS Y3, 32(DI)
	VZEROUPPER
	RET
