; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (store to a stack slot outside its lifetime at &%slot) where the source loops forever
; witness: w1/a,i1:1
; known: a fault of LLVM 15, 16, 19 and 22
; note: Promotion stores to a slot at an exit where its lifetime has ended.

define void @f(i1 %c) {
entry:
  %slot = alloca i8, align 8
  br label %loop

loop:
  br label %loop1

loop1:
  br i1 %c, label %body1, label %body

body:
  store i8 0, ptr %slot, align 1
  br label %loop1

body1:
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %loop
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

; LLVM 22.1.8: opt-22 -S '-passes=loop-mssa(licm)' gives
; define void @f(i1 %c) {
; entry:
;   %slot = alloca i8, align 8
;   br label %loop
; loop:
;   %slot.promoted = load i8, ptr %slot, align 1
;   br label %loop1
; loop1:
;   %0 = phi i8 [ 0, %body ], [ %slot.promoted, %loop ]
;   br i1 %c, label %body1, label %body
; body:
;   br label %loop1
; body1:
;   %.lcssa = phi i8 [ %0, %loop1 ]
;   store i8 %.lcssa, ptr %slot, align 1
;   call void @llvm.lifetime.end.p0(ptr %slot)
;   br label %loop
; }
