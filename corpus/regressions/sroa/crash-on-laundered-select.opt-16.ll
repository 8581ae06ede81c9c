; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-16
; expect: crashed
; reason: opt-16 was killed by SIGSEGV in llvm::Instruction::eraseFromParent < libLLVM-16.so.1+0x1b241a8
; known: a fault of LLVM 15 and 16
; note: opt crashes on a select of one slot with itself that a load and a launder.invariant.group use.

define void @f() {
entry:
  %slot = alloca i8, align 8
  %select = select i1 false, ptr %slot, ptr %slot
  %load = load i8, ptr %select, align 8
  %call = call ptr @llvm.launder.invariant.group.p0(ptr %select)
  ret void
}

declare ptr @llvm.launder.invariant.group.p0(ptr) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
