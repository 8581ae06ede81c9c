; verify-pass case, format 1
; command: verify-pass lcssa %s --opt opt-22
; expect: invalid
; reason: opt-22 was killed by SIGABRT: llvm.lifetime.start/end can only be used on alloca or poison
; known: a fault of LLVM 22
; note: A slot of a loop reaches its lifetime marker through a phi, which opt's own verifier refuses.

define void @f() {
entry:
  br label %loop

loop:
  %slot = alloca float, align 4
  br i1 false, label %exit, label %loop

exit:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

; LLVM 22.1.8: opt-22 -S -passes=lcssa
