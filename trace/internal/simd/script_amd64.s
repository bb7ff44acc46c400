#include "textflag.h"

// The frame has the block and the arguments of a call, then the next call and the end of the script.
TEXT ·perform(SB), NOSPLIT, $80-32
	MOVQ b+0(FP), AX
	MOVQ AX, (SP)
	MOVQ s_base+8(FP), AX
	MOVQ s_len+16(FP), CX
	SHLQ $6, CX
	ADDQ AX, CX
	MOVQ CX, 72(SP)

next:
	VMOVUPS 8(AX), X0
	VMOVUPS 24(AX), X1
	VMOVUPS 40(AX), X2
	VMOVUPS X0, 8(SP)
	VMOVUPS X1, 24(SP)
	VMOVUPS X2, 40(SP)
	MOVQ    (AX), CX
	ADDQ    $64, AX
	MOVQ    AX, 64(SP)
	CALL    CX
	MOVQ    64(SP), AX
	CMPQ    AX, 72(SP)
	JB      next
	VZEROUPPER
	RET

TEXT ·prefetchLine(SB), NOSPLIT, $0-8
	MOVQ       line+0(FP), AX
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	PREFETCHT0 96(AX)
	RET

TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ       at+0(FP), AX
	PREFETCHT0 (AX)
	RET
