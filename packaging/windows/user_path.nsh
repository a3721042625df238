; Putting the installation on the user's PATH, for the gpu-desktop command, and taking it off again.
!include LogicLib.nsh
!include WinMessages.nsh
!include WordFunc.nsh

; Reads PATH into $0, or jumps. NSIS holds only short texts, and a PATH written back cut short would be lost.
!macro ReadPath IF_TOO_LONG
  StrCpy $1 0 ; the value's size in bytes, two to a character; it stays 0 if there is no value
  System::Call 'advapi32::RegGetValueW(p 0x80000001, w "Environment", w "Path", i 0x1000ffff, p 0, p 0, *i r1r1)'
  IntOp $1 $1 / 2
  IntOp $1 $1 + 3
  IntCmp $1 ${NSIS_MAX_STRLEN} ${IF_TOO_LONG} 0 ${IF_TOO_LONG}
  ReadRegStr $0 HKCU "Environment" "Path"
!macroend

!macro WritePath
  WriteRegExpandStr HKCU "Environment" "Path" $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro AddToPath
  !insertmacro ReadPath path_done
  StrLen $1 "$0;$INSTDIR;;;" ; with room for the marks that RemoveFromPath puts around it
  IntOp $1 $1 + 2
  IntCmp $1 ${NSIS_MAX_STRLEN} path_done 0 path_done
  ${If} $0 == ""
    StrCpy $0 $INSTDIR
  ${Else}
    StrCpy $0 "$0;$INSTDIR"
  ${EndIf}
  !insertmacro WritePath
  path_done:
!macroend

!macro RemoveFromPath
  !insertmacro ReadPath path_done
  ${WordReplace} ";$0;" ";$INSTDIR;" ";" "+" $1
  ${If} $1 != ";$0;"
    StrCpy $0 $1 -1 1
    !insertmacro WritePath
  ${EndIf}
  path_done:
!macroend
