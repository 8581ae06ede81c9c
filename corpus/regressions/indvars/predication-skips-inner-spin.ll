; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 22 miscompiles this. An exit is moved to the first iteration although an inner loop that may never end runs before it would be taken (no mustprogress).

define i32 @search(i32 noundef %bound, i32 noundef %n, i1 noundef %blocked) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %inside = icmp ult i32 %i, %bound
  br i1 %inside, label %spin, label %overrun
spin:
  br i1 %blocked, label %spin, label %tail
tail:
  %i.next = add nuw i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %head, label %done
overrun:
  ret i32 -1
done:
  ret i32 0
}
