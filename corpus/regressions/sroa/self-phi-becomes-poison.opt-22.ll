; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (store through poison) where the source loops forever
; witness: w1/a,i1:1,i64:0x1000000000@1/o,,0x1000000000,1,0,0
; known: a fault of LLVM 15, 16, 19 and 22
; note: The back edge of a phi that repeats a slot's address becomes poison.

@g = external global [32 x i8], align 1

define void @f(i1 %c, ptr %p) {
entry:
  %slot = alloca <3 x ptr>, align 32
  %select = select i1 %c, ptr blockaddress(@f, %loop), ptr blockaddress(@f, %exit)
  indirectbr ptr %select, [label %loop, label %exit]

loop:
  %phi = phi ptr [ %slot, %entry ], [ %phi, %loop ]
  call void @llvm.memmove.p0.p0.i64(ptr %phi, ptr %p, i64 1, i1 false)
  br label %loop

exit:
  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %slot, i64 32, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

declare void @llvm.memcpy.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

; LLVM 22.1.8: opt-22 -S -passes=sroa gives
; define void @f(i1 %c, ptr %p) {
; entry:
;   %slot = alloca <3 x ptr>, align 32
;   %select = select i1 %c, ptr blockaddress(@f, %loop), ptr blockaddress(@f, %exit)
;   indirectbr ptr %select, [label %loop, label %exit]
; loop:
;   %phi = phi ptr [ %slot, %entry ], [ poison, %loop ]
;   call void @llvm.memmove.p0.p0.i64(ptr %phi, ptr %p, i64 1, i1 false)
;   br label %loop
; exit:
;   call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %slot, i64 32, i1 false)
;   ret void
; }
