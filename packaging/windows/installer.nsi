; Installs for the current user alone, so it needs no administrator. installers/windows.py defines the values.
Target ${TARGET}
RequestExecutionLevel user
ManifestDPIAware true

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh
!include user_path.nsh

!define PROGRAM "$INSTDIR\${NAME}.exe"
!define UNINSTALLER "Uninstall.exe"
!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\${NAME}"
!define FILE_TYPE "GPUDesktop.Project"
!define SUFFIX_KEY "Software\Classes\.gpuproj"
!define TYPE_KEY "Software\Classes\${FILE_TYPE}"

Name "${NAME}"
OutFile "${SETUP}"
BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${APP_KEY}" "InstallLocation"
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "${NAME}"
VIAddVersionKey "FileDescription" "${NAME} setup"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" "${AUTHORS}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE RequireWritableFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "${NAME} is installed. You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your projects and exported files stay where they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a running program.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "${NAME} is running. Save your work and close it, then press Retry." /SD IDCANCEL IDCANCEL`
      Abort "${NAME} is still running. Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro RequireClosed FOLDER
  !insertmacro WaitUntilClosed "${FOLDER}\${NAME}.exe"
  !insertmacro WaitUntilClosed "${FOLDER}\gpu-desktop.exe"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "${NAME} needs a 64-bit Windows 10 or newer." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function RequireWritableFolder
  ClearErrors
  CreateDirectory "$INSTDIR"
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    MessageBox MB_ICONEXCLAMATION "You cannot write to $INSTDIR. Choose a folder of your own." /SD IDOK
    Abort
  ${EndIf}
  Delete $0
FunctionEnd

; Libraries left over from another version would be loaded in place of the new ones.
Function RemoveEarlierVersion
  ReadRegStr $1 HKCU "${APP_KEY}" "InstallLocation"
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\${UNINSTALLER}"
    !insertmacro RequireClosed $1
    DetailPrint "Removing the earlier version"
    ExecWait '"$1\${UNINSTALLER}" /S _?=$1'
    Delete "$1\${UNINSTALLER}"
    RMDir $1
  ${EndIf}
FunctionEnd

Section Install
  Call RequireWritableFolder
  Call RemoveEarlierVersion
  SetOutPath "$INSTDIR"
  File /r "${FILES}"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"

  SetOutPath "$DOCUMENTS" ; the folder in which the shortcut starts the app
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"
  !insertmacro AddToPath

  WriteRegStr HKCU "${SUFFIX_KEY}" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${TYPE_KEY}" "" "${NAME} project"
  WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" '"${PROGRAM}",0'
  WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '"${PROGRAM}" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${APP_KEY}" "DisplayName" "${NAME}"
  WriteRegStr HKCU "${APP_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${APP_KEY}" "DisplayIcon" '"${PROGRAM}",0'
  WriteRegStr HKCU "${APP_KEY}" "Publisher" "${AUTHORS}"
  WriteRegStr HKCU "${APP_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${APP_KEY}" "UninstallString" '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${APP_KEY}" "QuietUninstallString" '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${APP_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${APP_KEY}" "NoRepair" 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${APP_KEY}" "EstimatedSize" $0
SectionEnd

; Removes by name what was installed, and never a whole folder: users save projects in odd places.
Section Uninstall
  !insertmacro RequireClosed $INSTDIR
  !include "${REMOVALS}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  !insertmacro RemoveFromPath

  ReadRegStr $0 HKCU "${SUFFIX_KEY}" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "${SUFFIX_KEY}"
  ${EndIf}
  DeleteRegKey HKCU "${TYPE_KEY}"
  DeleteRegKey HKCU "${APP_KEY}"
  ${RefreshShellIcons}
SectionEnd
