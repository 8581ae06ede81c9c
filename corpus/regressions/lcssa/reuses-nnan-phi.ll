; verify-pass case, format 1
; command: verify-pass lcssa %s
; expect: proved
; note: LLVM 22 miscompiles this. Rewriting a use after two loop exits, SSAUpdater reuses an existing phi that carries nnan (depends on use-list order, so keep the block order).

define float @two_exits(float noundef %x, i1 noundef %early, i1 noundef %again, ptr noundef %side) {
entry:
  br label %head
head:
  %acc = phi float [ %x, %entry ], [ %neg, %tail ]
  %neg = fneg float %acc
  br i1 %early, label %out.a, label %tail
tail:
  br i1 %again, label %head, label %out.b
leave:
  ret float %neg
out.a:
  br label %join
out.b:
  br label %join
join:
  %quick = phi nnan float [ %neg, %out.a ], [ %neg, %out.b ]
  store float %quick, ptr %side, align 4
  br label %leave
}
