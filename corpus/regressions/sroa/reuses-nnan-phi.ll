; verify-pass case, format 1
; command: verify-pass sroa %s
; expect: proved
; note: LLVM 22 miscompiles this. Forwarding stores to a load of a read-only-escaped slot, SSAUpdater reuses an existing phi and ignores its nnan flag.

declare void @peek(ptr nocapture readonly)
define float @last_written(i1 noundef %c, float noundef %a, float noundef %b, ptr noundef %side) {
entry:
  %slot = alloca float, align 4
  br i1 %c, label %left, label %right
left:
  store float %a, ptr %slot, align 4
  br label %join
right:
  store float %b, ptr %slot, align 4
  br label %join
join:
  %quick = phi nnan float [ %a, %left ], [ %b, %right ]
  call void @peek(ptr %slot)
  %v = load float, ptr %slot, align 4
  store float %quick, ptr %side, align 4
  ret float %v
}
