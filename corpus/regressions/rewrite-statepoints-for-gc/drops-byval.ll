; verify-pass case, format 1
; command: verify-pass rewrite-statepoints-for-gc %s
; expect: proved
; note: LLVM 16 miscompiles this. Argument attributes are lost when the call becomes a statepoint, so a byval record is passed as a plain pointer.

declare i64 @second_field(ptr byval([4 x i64]) align 8)
define i64 @forward(ptr %rec) gc "statepoint-example" {
entry:
  %r = call i64 @second_field(ptr byval([4 x i64]) align 8 %rec)
  ret i64 %r
}
