; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-16
; expect: refuted
; kind: more-poison
; reason: argument 1 of the call of @use is &@g + 2 in the source and poison in the target
; witness: w1
; known: a fault of LLVM 15 and 16
; note: A getelementptr that folds to a constant gains inbounds, although it leaves its global.

@g = constant i8 1, align 1

define void @f() {
entry:
  br label %loop

loop:
  %load = load i8, ptr @g, align 1
  %gep = getelementptr i16, ptr @g, i8 %load
  call void @use(ptr %gep)
  br label %loop
}

declare void @use(ptr)

; LLVM 16.0.6: opt-16 -S '-passes=loop-mssa(licm)' gives
; define void @f() {
; entry:
;   br label %loop
; loop:
;   call void @use(ptr getelementptr inbounds (i8, ptr @g, i64 2))
;   br label %loop
; }
