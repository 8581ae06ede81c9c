; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (store through a null pointer) where the source loops forever
; witness: w1/a,i64:0,i1:1
; known: a fault of LLVM 15, 16, 19 and 22
; note: A store counts as sure to run, and is hoisted, although an inner loop before it may never end.

define void @f(ptr %p, i1 %c) {
entry:
  br label %loop

loop:
  br label %loop1

loop1:
  br i1 %c, label %loop1, label %body

body:
  store i8 0, ptr %p, align 4
  br label %loop
}

; LLVM 22.1.8: opt-22 -S '-passes=loop-mssa(licm)' gives
; define void @f(ptr %p, i1 %c) {
; entry:
;   store i8 0, ptr %p, align 4
;   br label %loop
; loop:
;   br label %loop1
; loop1:
;   br i1 %c, label %loop1, label %body
; body:
;   br label %loop
; }
