; verify-pass case, format 1
; command: verify-pass licm %s
; expect: proved
; note: LLVM 22 miscompiles this. Promotion trusts the TBAA tag of a store that never runs, then writes the stale value back unconditionally at the exit.

define i32 @overlay(i1 noundef %as.float, i32 noundef %n) {
entry:
  %box = alloca [2 x i32], align 4
  store i32 3, ptr %box, align 4, !tbaa !3
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  br i1 %as.float, label %fp, label %int
fp:
  %f = load float, ptr %box, align 4, !tbaa !4
  %f2 = fneg float %f
  store float %f2, ptr %box, align 4, !tbaa !4
  br label %tail
int:
  %off = and i32 %i, 1
  %at = getelementptr i32, ptr %box, i32 %off
  store i32 55, ptr %at, align 4, !tbaa !3
  br label %tail
tail:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %head, label %done
done:
  %r = load i32, ptr %box, align 4, !tbaa !3
  ret i32 %r
}
!0 = !{!"root"}
!1 = !{!"word", !0, i64 0}
!2 = !{!"real", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
