; verify-pass case, format 1
; command: verify-pass lcssa %s --opt opt-22
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns NaN (0x7FFFFFFF)
; witness: w1/a,i32:-1,i1:0,i1:0,i64:0x800000000@1/o,,0x800000000,4,0,0
; known: a fault of LLVM 22
; note: Rewriting a use after two loop exits, SSAUpdater reuses an existing phi that carries nnan (depends on use-list order, so keep the block order).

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
