; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; kind: more-undef
; reason: the target returns 0x0 with undef in bits 0xe0 where the source returns 0
; witness: w1
; known: a fault of LLVM 15, 16, 19 and 22
; note: Promotion loads an i5 and stores it back on a path that never wrote it, which loses the byte's other three bits.

define i8 @f() {
entry:
  %slot = alloca i8, align 8
  store i8 0, ptr %slot, align 8
  br label %loop

loop:
  br i1 false, label %body, label %exit

body:
  store i5 0, ptr %slot, align 1
  br label %loop

exit:
  %load = load i8, ptr %slot, align 1
  ret i8 %load
}

; LLVM 22.1.8: opt-22 -S '-passes=loop-mssa(licm)' gives
; define i8 @f() {
; entry:
;   %slot = alloca i8, align 8
;   store i8 0, ptr %slot, align 8
;   %slot.promoted = load i5, ptr %slot, align 1
;   br label %loop
; loop:
;   %0 = phi i5 [ 0, %body ], [ %slot.promoted, %entry ]
;   br i1 false, label %body, label %exit
; body:
;   br label %loop
; exit:
;   %.lcssa = phi i5 [ %0, %loop ]
;   store i5 %.lcssa, ptr %slot, align 1
;   %load = load i8, ptr %slot, align 1
;   ret i8 %load
; }
