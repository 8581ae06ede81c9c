; verify-pass case, format 1
; command: verify-pass sroa %s --opt opt-22
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns NaN (0xFFFFFFFF)
; witness: w1/a,i1:1,i32:-1,i32:0,i64:0x800000000@1/o,,0x800000000,4,0,0
; known: a fault of LLVM 22
; note: Forwarding stores to a load of a read-only-escaped slot, SSAUpdater reuses an existing phi and ignores its nnan flag.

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

declare void @peek(ptr readonly captures(none))
