; verify-pass case, format 1
; command: verify-pass loop-rotate %s --opt opt-22
; expect: invalid
; reason: opt-22 was killed by SIGABRT: Branch condition is not 'i1' type!
; known: a fault of LLVM 15, 16, 19 and 22
; note: A compare of pointers that come from a <1 x ptr> bitcast folds to a <1 x i1> constant, which becomes a branch condition.

define void @f(<1 x ptr> %x, ptr %p) {
entry:
  %bitcast = bitcast <1 x ptr> %x to ptr
  br label %loop

loop:
  %gep = getelementptr i8, ptr %bitcast, i64 0
  br label %loop1

loop1:
  %phi = phi ptr [ %bitcast, %loop ], [ %gep2, %body ]
  %cmp = icmp ne ptr %phi, %gep
  br i1 %cmp, label %body, label %loop

body:
  %gep1 = getelementptr i8, ptr %p, i64 0
  %gep2 = getelementptr i8, ptr %phi, i64 0
  br label %loop1
}
