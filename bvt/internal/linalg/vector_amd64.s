//go:build !purego

#include "textflag.h"

// These functions touch no global and leave R14 and R15 alone, so they are
// also right when linked dynamically.

#define TILE_ROW(source, left, right) \
	VBROADCASTSD source, Y10;   \
	VFMADD231PD  Y8, Y10, left; \
	VFMADD231PD  Y9, Y10, right

#define ADD_ROW(left, right) \
	VADDPD  (DI), left, left;     \
	VADDPD  32(DI), right, right; \
	VMOVUPD left, (DI);           \
	VMOVUPD right, 32(DI);        \
	LEAQ    (DI)(R8*8), DI

#define ZERO_SUMS \
	VXORPD Y0, Y0, Y0; \
	VXORPD Y1, Y1, Y1; \
	VXORPD Y2, Y2, Y2; \
	VXORPD Y3, Y3, Y3; \
	VXORPD Y4, Y4, Y4; \
	VXORPD Y5, Y5, Y5; \
	VXORPD Y6, Y6, Y6; \
	VXORPD Y7, Y7, Y7

TEXT ·tileVector(SB), NOSPLIT, $0-64
	MOVQ c+0(FP), DI
	MOVQ cStride+8(FP), R8
	MOVQ a+16(FP), SI
	MOVQ rowStep+24(FP), R9
	MOVQ termStep+32(FP), R10
	MOVQ b+40(FP), DX
	MOVQ bStride+48(FP), R11
	MOVQ terms+56(FP), CX
	SHLQ $3, R9
	SHLQ $3, R10
	SHLQ $3, R11
	LEAQ (R9)(R9*2), R12
	ZERO_SUMS

term:
	VMOVUPD (DX), Y8
	VMOVUPD 32(DX), Y9
	TILE_ROW((SI), Y0, Y1)
	TILE_ROW((SI)(R9*1), Y2, Y3)
	TILE_ROW((SI)(R9*2), Y4, Y5)
	TILE_ROW((SI)(R12*1), Y6, Y7)
	ADDQ    R10, SI
	ADDQ    R11, DX
	DECQ    CX
	JNZ     term

	ADD_ROW(Y0, Y1)
	ADD_ROW(Y2, Y3)
	ADD_ROW(Y4, Y5)
	ADD_ROW(Y6, Y7)
	VZEROUPPER
	RET

// FOLD leaves the sum of all lanes of y and other in the low lane of x.
#define FOLD(y, x, other) \
	VADDPD       other, y, y; \
	VEXTRACTF128 $1, y, X8;   \
	VADDPD       X8, x, x;    \
	VUNPCKHPD    x, x, X8;    \
	VADDSD       X8, x, x

TEXT ·dot4Vector(SB), NOSPLIT, $0-80
	MOVQ v+0(FP), SI
	MOVQ a+8(FP), R8
	MOVQ b+16(FP), R9
	MOVQ c+24(FP), R10
	MOVQ d+32(FP), R11
	MOVQ n+40(FP), CX
	ZERO_SUMS
	XORQ AX, AX
	MOVQ CX, DX
	ANDQ $-8, DX
	JZ   fold

eight:
	VMOVUPD     (SI)(AX*8), Y8
	VMOVUPD     32(SI)(AX*8), Y9
	VFMADD231PD (R8)(AX*8), Y8, Y0
	VFMADD231PD (R9)(AX*8), Y8, Y1
	VFMADD231PD (R10)(AX*8), Y8, Y2
	VFMADD231PD (R11)(AX*8), Y8, Y3
	VFMADD231PD 32(R8)(AX*8), Y9, Y4
	VFMADD231PD 32(R9)(AX*8), Y9, Y5
	VFMADD231PD 32(R10)(AX*8), Y9, Y6
	VFMADD231PD 32(R11)(AX*8), Y9, Y7
	ADDQ        $8, AX
	CMPQ        AX, DX
	JLT         eight

fold:
	FOLD(Y0, X0, Y4)
	FOLD(Y1, X1, Y5)
	FOLD(Y2, X2, Y6)
	FOLD(Y3, X3, Y7)

one:
	CMPQ        AX, CX
	JGE         done
	VMOVSD      (SI)(AX*8), X8
	VFMADD231SD (R8)(AX*8), X8, X0
	VFMADD231SD (R9)(AX*8), X8, X1
	VFMADD231SD (R10)(AX*8), X8, X2
	VFMADD231SD (R11)(AX*8), X8, X3
	INCQ        AX
	JMP         one

done:
	VZEROUPPER
	MOVSD X0, va+48(FP)
	MOVSD X1, vb+56(FP)
	MOVSD X2, vc+64(FP)
	MOVSD X3, vd+72(FP)
	RET

// WEIGHTS spreads the four weights at BX over Y0 to Y3, and sets up a loop over
// CX elements of which the first DX go four at a time.
#define WEIGHTS \
	VBROADCASTSD (BX), Y0;   \
	VBROADCASTSD 8(BX), Y1;  \
	VBROADCASTSD 16(BX), Y2; \
	VBROADCASTSD 24(BX), Y3; \
	XORQ         AX, AX;     \
	MOVQ         CX, DX;     \
	ANDQ         $-4, DX

TEXT ·gather4Vector(SB), NOSPLIT, $0-56
	MOVQ y+0(FP), DI
	MOVQ a+8(FP), R8
	MOVQ b+16(FP), R9
	MOVQ c+24(FP), R10
	MOVQ d+32(FP), R11
	MOVQ n+40(FP), CX
	MOVQ w+48(FP), BX
	WEIGHTS
	JZ   one

four:
	VMOVUPD     (DI)(AX*8), Y4
	VFMADD231PD (R8)(AX*8), Y0, Y4
	VFMADD231PD (R9)(AX*8), Y1, Y4
	VFMADD231PD (R10)(AX*8), Y2, Y4
	VFMADD231PD (R11)(AX*8), Y3, Y4
	VMOVUPD     Y4, (DI)(AX*8)
	ADDQ        $4, AX
	CMPQ        AX, DX
	JLT         four

one:
	CMPQ        AX, CX
	JGE         done
	VMOVSD      (DI)(AX*8), X4
	VFMADD231SD (R8)(AX*8), X0, X4
	VFMADD231SD (R9)(AX*8), X1, X4
	VFMADD231SD (R10)(AX*8), X2, X4
	VFMADD231SD (R11)(AX*8), X3, X4
	VMOVSD      X4, (DI)(AX*8)
	INCQ        AX
	JMP         one

done:
	VZEROUPPER
	RET

#define SCATTER(move, fma, v, weight, scratch, row) \
	move (row)(AX*8), scratch; \
	fma  v, weight, scratch;   \
	move scratch, (row)(AX*8)

TEXT ·scatter4Vector(SB), NOSPLIT, $0-56
	MOVQ v+0(FP), SI
	MOVQ a+8(FP), R8
	MOVQ b+16(FP), R9
	MOVQ c+24(FP), R10
	MOVQ d+32(FP), R11
	MOVQ n+40(FP), CX
	MOVQ w+48(FP), BX
	WEIGHTS
	JZ   one

four:
	VMOVUPD (SI)(AX*8), Y4
	SCATTER(VMOVUPD, VFMADD231PD, Y4, Y0, Y5, R8)
	SCATTER(VMOVUPD, VFMADD231PD, Y4, Y1, Y6, R9)
	SCATTER(VMOVUPD, VFMADD231PD, Y4, Y2, Y7, R10)
	SCATTER(VMOVUPD, VFMADD231PD, Y4, Y3, Y8, R11)
	ADDQ    $4, AX
	CMPQ    AX, DX
	JLT     four

one:
	CMPQ   AX, CX
	JGE    done
	VMOVSD (SI)(AX*8), X4
	SCATTER(VMOVSD, VFMADD231SD, X4, X0, X5, R8)
	SCATTER(VMOVSD, VFMADD231SD, X4, X1, X6, R9)
	SCATTER(VMOVSD, VFMADD231SD, X4, X2, X7, R10)
	SCATTER(VMOVSD, VFMADD231SD, X4, X3, X8, R11)
	INCQ   AX
	JMP    one

done:
	VZEROUPPER
	RET

// n is at least 4.
TEXT ·affineVector(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ shift+16(FP), R8
	MOVQ factor+24(FP), R9
	MOVQ n+32(FP), CX
	XORQ AX, AX
	MOVQ CX, DX
	ANDQ $-4, DX

four:
	VMOVUPD (SI)(AX*8), Y0
	VSUBPD  (R8)(AX*8), Y0, Y0
	VMULPD  (R9)(AX*8), Y0, Y0
	VMOVUPD Y0, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, DX
	JLT     four

one:
	CMPQ   AX, CX
	JGE    done
	VMOVSD (SI)(AX*8), X0
	VSUBSD (R8)(AX*8), X0, X0
	VMULSD (R9)(AX*8), X0, X0
	VMOVSD X0, (DI)(AX*8)
	INCQ   AX
	JMP    one

done:
	VZEROUPPER
	RET

// n is a multiple of 4, and not 0.
TEXT ·momentsVector(SB), NOSPLIT, $0-40
	MOVQ sums+0(FP), DI
	MOVQ squares+8(FP), R9
	MOVQ x+16(FP), SI
	MOVQ origin+24(FP), R8
	MOVQ n+32(FP), CX
	XORQ AX, AX

four:
	VMOVUPD     (SI)(AX*8), Y0
	VSUBPD      (R8)(AX*8), Y0, Y0
	VADDPD      (DI)(AX*8), Y0, Y1
	VFMADD213PD (R9)(AX*8), Y0, Y0
	VMOVUPD     Y1, (DI)(AX*8)
	VMOVUPD     Y0, (R9)(AX*8)
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         four
	VZEROUPPER
	RET

#define SCALED(row, y) \
	VMOVUPD (row)(AX*8), y; \
	VSUBPD  Y8, y, y;       \
	VMULPD  Y9, y, y

// PAIR writes the low halves of two registers to one row, and the high to another.
#define PAIR(left, right, leftX, rightX, low, high) \
	VMOVUPD      leftX, low;        \
	VMOVUPD      rightX, 16+low;    \
	VEXTRACTF128 $1, left, high;    \
	VEXTRACTF128 $1, right, 16+high

// n is a multiple of 4, and not 0.
TEXT ·transposeVector(SB), NOSPLIT, $0-72
	MOVQ dst+0(FP), DI
	MOVQ stride+8(FP), DX
	MOVQ a+16(FP), R8
	MOVQ b+24(FP), R9
	MOVQ c+32(FP), R10
	MOVQ d+40(FP), R11
	MOVQ shift+48(FP), SI
	MOVQ factor+56(FP), BX
	MOVQ n+64(FP), CX
	SHLQ $3, DX
	LEAQ (DX)(DX*2), R12
	XORQ AX, AX

four:
	VMOVUPD   (SI)(AX*8), Y8
	VMOVUPD   (BX)(AX*8), Y9
	SCALED(R8, Y0)
	SCALED(R9, Y1)
	SCALED(R10, Y2)
	SCALED(R11, Y3)
	VUNPCKLPD Y1, Y0, Y4
	VUNPCKLPD Y3, Y2, Y5
	VUNPCKHPD Y1, Y0, Y6
	VUNPCKHPD Y3, Y2, Y7
	PAIR(Y4, Y5, X4, X5, 0(DI), 0(DI)(DX*2))
	PAIR(Y6, Y7, X6, X7, 0(DI)(DX*1), 0(DI)(R12*1))
	LEAQ      (DI)(DX*4), DI
	ADDQ      $4, AX
	CMPQ      AX, CX
	JLT       four
	VZEROUPPER
	RET

#define SQUARE(offset, sum) \
	VSUBPS      offset(SI), Y8, Y9; \
	VFMADD231PS Y9, Y9, sum

// KEEP shifts into AX which of eight distances are not above Y8.
#define KEEP(sum) \
	VCMPPS    $10, Y8, sum, Y9; \
	VMOVMSKPS Y9, BX;           \
	SHLL      $8, AX;           \
	ORL       BX, AX

// func nearVector(block, query *float32, n int, limit float32) uint32
TEXT ·nearVector(SB), NOSPLIT, $0-36
	MOVQ   block+0(FP), SI
	MOVQ   query+8(FP), DX
	MOVQ   n+16(FP), CX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3

coordinate:
	VBROADCASTSS (DX), Y8
	SQUARE(0, Y0)
	SQUARE(32, Y1)
	SQUARE(64, Y2)
	SQUARE(96, Y3)
	ADDQ         $128, SI
	ADDQ         $4, DX
	DECQ         CX
	JNZ          coordinate

	VBROADCASTSS limit+24(FP), Y8
	XORL         AX, AX
	KEEP(Y3)
	KEEP(Y2)
	KEEP(Y1)
	KEEP(Y0)
	VZEROUPPER
	MOVL         AX, ret+32(FP)
	RET
