AWSTemplateFormatVersion: '2010-09-09'
Transform: AWS::Serverless-2016-10-31
Description: eks-reconciler applies specs to Amazon EKS clusters, never loses an operation, and repairs drift.

Parameters:
  AllowedClusters:
    Type: CommaDelimitedList
    # IAM's * also matches a slash, so *-prod would reach a node group named a-prod in any cluster.
    AllowedPattern: ' *(\*|[0-9A-Za-z][A-Za-z0-9_-]{0,99}\*?) *'
    ConstraintDescription: must be cluster names, separated by commas, with * only at the end of a name. SAM cuts a list at a space, so write a,b
    Description: Names of the clusters that the stack may read and change. team-* matches by prefix, and * all.
  PassableRoleArns:
    Type: CommaDelimitedList
    AllowedPattern: ' *(\*|arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=.@/*?-]+) *'
    ConstraintDescription: must be role ARNs, separated by commas, or *. SAM cuts a list at a space, so write none
    Description: ARNs of the roles that a spec may give to nodes, add-ons and pods. * is a wildcard.
  # The numbers are Strings because a Number may be a fraction.
  SweepMinutes:
    Type: String
    Default: '5'
    AllowedPattern: '[1-9]|[1-5][0-9]|60'
    ConstraintDescription: must be a whole number from 1 to 60
    Description: How often every cluster is checked for drift that raised no event.
  ExistingTableName:
    Type: String
    Default: ''
    AllowedPattern: '([A-Za-z0-9_.-]{3,255})?'
    ConstraintDescription: must be empty or the name of a table, not its ARN
    Description: The table of an earlier stack, to carry on from its records. Leave empty for a new table.
  NotificationEmail:
    Type: String
    Default: ''
    AllowedPattern: '([^@, ]+@[^@, ]+)?'
    ConstraintDescription: must be empty or one email address
    Description: An address to subscribe to the topic. Optional.
  RetrySeconds:
    Type: String
    Default: '30'
    AllowedPattern: '[1-9][0-9]?|[12][0-9]{2}|300'
    ConstraintDescription: must be a whole number from 1 to 300
    Description: The first back-off after a passing failure. It doubles with each try.
  HandOverEvents:
    Type: String
    Default: '12000'
    AllowedPattern: '[3-9][0-9]|[1-9][0-9]{2,3}|1[0-4][0-9]{3}|15000'
    ConstraintDescription: must be a whole number from 30 to 15000
    Description: How many history events an execution gathers before a new one takes the run over.

Conditions:
  NewTable: !Equals [!Ref ExistingTableName, '']
  HasEmail: !Not [!Equals [!Ref NotificationEmail, '']]
  EveryMinute: !Equals [!Ref SweepMinutes, '1']

Globals:
  Function:
    Runtime: java21
    Architectures: [arm64]
    MemorySize: 512
    Environment:
      Variables:
        JAVA_TOOL_OPTIONS: -XX:+TieredCompilation -XX:TieredStopAtLevel=1
        STACK_NAME: !Ref AWS::StackName
        TABLE_NAME: !If [NewTable, !Ref Table, !Ref ExistingTableName]
        # Spelled out here and below, as the machine depends on the functions.
        STATE_MACHINE_ARN: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
        TOPIC_ARN: !Ref Topic
        ALLOWED_CLUSTERS: !Join [',', !Ref AllowedClusters]
        PASSABLE_ROLE_ARNS: !Join [',', !Ref PassableRoleArns]
        RETRY_SECONDS: !Ref RetrySeconds
        HAND_OVER_EVENTS: !Ref HandOverEvents

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    Condition: NewTable
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  # The workflow

  StateMachine:
    Type: AWS::Serverless::StateMachine
    Properties:
      Name: !Ref AWS::StackName
      DefinitionUri: statemachine/reconcile.asl.json
      DefinitionSubstitutions:
        ReconcileFunction: !GetAtt ReconcileFunction.Arn
        ApplyFunction: !GetAtt ApplyFunction.Arn
      Policies:
        - Version: '2012-10-17'
          Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: [!GetAtt ReconcileFunction.Arn, !GetAtt ApplyFunction.Arn]

  ReconcileFunction:
    Type: AWS::Serverless::Function
    Metadata:
      SkipBuild: true
    Properties:
      Description: Accepts specs, plans, reports and hands over. Only reads EKS.
      CodeUri: functions/target/eks-reconciler.jar
      Handler: eksreconciler.lambda.ReconcileHandler::handleRequest
      Role: !GetAtt ReconcileRole.Arn
      Timeout: 300
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref ReconcileLogs

  ReconcileLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  ReconcileRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: '2012-10-17'
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns: [!Ref PlanPolicy]
      Policies:
        - PolicyName: Reconcile
          PolicyDocument:
            Version: '2012-10-17'
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ReconcileLogs.Arn
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
                Resource: !If [NewTable, !GetAtt Table.Arn, !Sub 'arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingTableName}']
              - Effect: Allow
                Action: states:StartExecution
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
              - Effect: Allow
                Action: states:DescribeExecution
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}:*
              - Effect: Allow
                Action: sns:Publish
                Resource: !Ref Topic

  ApplyFunction:
    Type: AWS::Serverless::Function
    Metadata:
      SkipBuild: true
    Properties:
      Description: Sends one stored request to EKS.
      CodeUri: functions/target/eks-reconciler.jar
      Handler: eksreconciler.lambda.ApplyHandler::handleRequest
      Role: !GetAtt ApplyRole.Arn
      Timeout: 30  # must stay below ApplyTask.SEND_DEADLINE
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref ApplyLogs

  ApplyLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  ApplyRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: '2012-10-17'
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      Policies:
        - PolicyName: Apply
          PolicyDocument:
            Version: '2012-10-17'
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ApplyLogs.Arn
              - Effect: Allow
                Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:ConditionCheckItem]
                Resource: !If [NewTable, !GetAtt Table.Arn, !Sub 'arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingTableName}']
              - Effect: Allow
                Action:
                  - eks:UpdateClusterConfig
                  - eks:UpdateClusterVersion
                  - eks:StartInsightsRefresh
                  - eks:CreateNodegroup
                  - eks:UpdateNodegroupConfig
                  - eks:UpdateNodegroupVersion
                  - eks:DeleteNodegroup
                  - eks:CreateAddon
                  - eks:UpdateAddon
                  - eks:DeleteAddon
                  - eks:CreateAccessEntry
                  - eks:UpdateAccessEntry
                  - eks:DeleteAccessEntry
                  - eks:AssociateAccessPolicy
                  - eks:DisassociateAccessPolicy
                  - eks:CreatePodIdentityAssociation
                  - eks:UpdatePodIdentityAssociation
                  - eks:DeletePodIdentityAssociation
                  - eks:TagResource
                  - eks:UntagResource
                # Join takes only a literal delimiter, so the condition gives the Region. EKS has no cross-account calls.
                Resource: !Split
                  - ','
                  - !Sub
                    - 'arn:*:eks:*:*:cluster/${Clusters},arn:*:eks:*:*:nodegroup/${Nodegroups}/*,arn:*:eks:*:*:addon/${Addons}/*,arn:*:eks:*:*:access-entry/${Entries}/*,arn:*:eks:*:*:podidentityassociation/${Associations}/*'
                    - Clusters: !Join [',arn:*:eks:*:*:cluster/', !Ref AllowedClusters]
                      Nodegroups: !Join ['/*,arn:*:eks:*:*:nodegroup/', !Ref AllowedClusters]
                      Addons: !Join ['/*,arn:*:eks:*:*:addon/', !Ref AllowedClusters]
                      Entries: !Join ['/*,arn:*:eks:*:*:access-entry/', !Ref AllowedClusters]
                      Associations: !Join ['/*,arn:*:eks:*:*:podidentityassociation/', !Ref AllowedClusters]
                Condition:
                  StringEquals:
                    aws:RequestedRegion: !Ref AWS::Region
              # EKS has checked this action against cluster/NAME/update.
              - Effect: Allow
                Action: eks:UpdateClusterVersion
                Resource: !Split
                  - ','
                  - !Sub
                    - 'arn:*:eks:*:*:cluster/${Clusters}/update'
                    - Clusters: !Join ['/update,arn:*:eks:*:*:cluster/', !Ref AllowedClusters]
                Condition:
                  StringEquals:
                    aws:RequestedRegion: !Ref AWS::Region
              - Effect: Allow
                Action: iam:PassRole
                Resource: !Ref PassableRoleArns
                Condition:
                  StringEquals:
                    iam:PassedToService: [eks.amazonaws.com, eks-nodegroup.amazonaws.com, pods.eks.amazonaws.com]
              # The rest is never called from here. EKS checks it against the caller of a create or a roll.
              - Effect: Allow
                Action: [iam:GetRole, iam:ListAttachedRolePolicies]
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/*
              - Effect: Allow
                Action: iam:CreateServiceLinkedRole
                Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/aws-service-role/eks-nodegroup.amazonaws.com/*
              - Effect: Allow
                Action:
                  - ec2:RunInstances
                  - ec2:DescribeSubnets
                  - ec2:DescribeVpcs
                  - ec2:DescribeSecurityGroups
                  - ec2:DescribeKeyPairs
                  - ec2:DescribeRouteTables
                  - ec2:DescribeLaunchTemplates
                  - ec2:DescribeLaunchTemplateVersions
                Resource: '*'
                Condition:
                  StringEquals:
                    aws:RequestedRegion: !Ref AWS::Region
              - Effect: Allow
                Action: ec2:CreateTags
                Resource: !Sub arn:${AWS::Partition}:ec2:${AWS::Region}:${AWS::AccountId}:*/*
                Condition:
                  StringEquals:
                    ec2:CreateAction: RunInstances

  # Events and the sweep

  TriggerFunction:
    Type: AWS::Serverless::Function
    Metadata:
      SkipBuild: true
    Properties:
      Description: Turns events and the sweep into executions, where there is something to do.
      CodeUri: functions/target/eks-reconciler.jar
      Handler: eksreconciler.lambda.TriggerStreamHandler::handleRequest
      Role: !GetAtt TriggerRole.Arn
      Timeout: 120
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref TriggerLogs
      Environment:
        Variables:
          QUEUE_URL: !Ref Queue
          DEAD_LETTER_URL: !Ref DeadLetters
          SWEEP_MINUTES: !Ref SweepMinutes
          APPLY_ROLE: !Ref ApplyRole
      Events:
        Messages:
          Type: SQS
          Properties:
            Queue: !GetAtt Queue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: 5

  TriggerLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  TriggerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: '2012-10-17'
        Statement:
          - {Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}
      ManagedPolicyArns: [!Ref PlanPolicy]
      Policies:
        - PolicyName: Trigger
          PolicyDocument:
            Version: '2012-10-17'
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt TriggerLogs.Arn
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:ConditionCheckItem]
                Resource: !If [NewTable, !GetAtt Table.Arn, !Sub 'arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingTableName}']
              - Effect: Allow
                Action: states:StartExecution
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}
              - Effect: Allow
                Action: states:DescribeExecution
                Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}:*
              - Effect: Allow
                Action: sns:Publish
                Resource: !Ref Topic
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt Queue.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: [!GetAtt Queue.Arn, !GetAtt DeadLetters.Arn]

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 720
      SqsManagedSseEnabled: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 5

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  QueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Queue, !Ref DeadLetters]
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: '*'
            Condition:
              ArnEquals:
                aws:SourceArn: [!GetAtt EksEvents.Arn, !GetAtt BrokenExecutions.Arn, !GetAtt Sweep.Arn]

  EksEvents:
    Type: AWS::Events::Rule
    Properties:
      Description: EKS's own events, and calls to EKS that CloudTrail saw.
      EventPattern:
        source: [aws.eks]
      Targets:
        - Id: queue
          Arn: !GetAtt Queue.Arn
          DeadLetterConfig:
            Arn: !GetAtt DeadLetters.Arn

  BrokenExecutions:
    Type: AWS::Events::Rule
    Properties:
      Description: Executions that may have left work behind.
      EventPattern:
        source: [aws.states]
        detail:
          status: [FAILED, TIMED_OUT, ABORTED]
          stateMachineArn: [!Ref StateMachine]
      Targets:
        - Id: queue
          Arn: !GetAtt Queue.Arn
          DeadLetterConfig:
            Arn: !GetAtt DeadLetters.Arn

  Sweep:
    Type: AWS::Events::Rule
    Properties:
      Description: Checks every managed cluster for drift.
      ScheduleExpression: !If [EveryMinute, rate(1 minute), !Sub 'rate(${SweepMinutes} minutes)']
      Targets:
        - Id: queue
          Arn: !GetAtt Queue.Arn
          DeadLetterConfig:
            Arn: !GetAtt DeadLetters.Arn

  # Telling people

  Topic:
    Type: AWS::SNS::Topic

  Email:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties:
      TopicArn: !Ref Topic
      Protocol: email
      Endpoint: !Ref NotificationEmail

  # Our metrics have no data point while nothing happens. CloudWatch would then look further back and judge an old point,
  # whatever TreatMissingData says, so this alarm and the sweep's fill the gaps with zeros.
  FailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A run failed or crashed. See eksr status.
      Metrics:
        - Id: counted
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: EksReconciler
              MetricName: FailedRuns
              Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
            Period: 300
            Stat: Sum
        - Id: filled
          Label: FailedRuns
          Expression: FILL(counted, 0)
          ReturnData: true
      EvaluationPeriods: 12
      DatapointsToAlarm: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event could not be understood or handled. Read the dead-letter queue.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  SweepStoppedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: No sweep has run for two hours, so drift and orphaned work go unseen. Read the Trigger function's log.
      Metrics:
        - Id: counted
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: EksReconciler
              MetricName: Sweeps
              Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
            Period: 300
            Stat: Sum
        - Id: filled
          Label: Sweeps
          Expression: FILL(counted, 0)
          ReturnData: true
      EvaluationPeriods: 24
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref Topic]
      OKActions: [!Ref Topic]  # a new stack is in alarm until its first sweep

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region}
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "height": 6, "properties": {"title": "Runs that need attention", "region": "${AWS::Region}", "stat": "Sum", "period": 300, "metrics": [
            ["EksReconciler", "FailedRuns", "Stack", "${AWS::StackName}"],
            ["EksReconciler", "DriftedRuns", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {"title": "Operations", "region": "${AWS::Region}", "stat": "Sum", "period": 300, "metrics": [
            ["EksReconciler", "Operations", "Stack", "${AWS::StackName}"],
            ["EksReconciler", "FailedOperations", "Stack", "${AWS::StackName}"],
            ["EksReconciler", "SlowOperations", "Stack", "${AWS::StackName}"],
            ["EksReconciler", "Repairs", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {"title": "Watching", "region": "${AWS::Region}", "stat": "Sum", "period": 300, "metrics": [
            ["EksReconciler", "Sweeps", "Stack", "${AWS::StackName}"],
            ["EksReconciler", "Looks", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {"title": "Queues", "region": "${AWS::Region}", "stat": "Maximum", "period": 300, "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Queue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeadLetters.QueueName}"]]}}
        ]}

  # Policies for people and pipelines

  PlanPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Everything that planning reads. It can write nothing.
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
          - Effect: Allow
            Action:
              - eks:DescribeCluster
              - eks:ListInsights
              - eks:DescribeInsightsRefresh
              - eks:ListUpdates
              - eks:DescribeUpdate
              - eks:ListNodegroups
              - eks:DescribeNodegroup
              - eks:ListAddons
              - eks:DescribeAddon
              - eks:ListAccessEntries
              - eks:DescribeAccessEntry
              - eks:ListAssociatedAccessPolicies
              - eks:ListPodIdentityAssociations
              - eks:DescribePodIdentityAssociation
            Resource: !Split
              - ','
              - !Sub
                - 'arn:*:eks:*:*:cluster/${Clusters},arn:*:eks:*:*:nodegroup/${Nodegroups}/*,arn:*:eks:*:*:addon/${Addons}/*,arn:*:eks:*:*:access-entry/${Entries}/*,arn:*:eks:*:*:podidentityassociation/${Associations}/*'
                - Clusters: !Join [',arn:*:eks:*:*:cluster/', !Ref AllowedClusters]
                  Nodegroups: !Join ['/*,arn:*:eks:*:*:nodegroup/', !Ref AllowedClusters]
                  Addons: !Join ['/*,arn:*:eks:*:*:addon/', !Ref AllowedClusters]
                  Entries: !Join ['/*,arn:*:eks:*:*:access-entry/', !Ref AllowedClusters]
                  Associations: !Join ['/*,arn:*:eks:*:*:podidentityassociation/', !Ref AllowedClusters]
            Condition:
              StringEquals:
                aws:RequestedRegion: !Ref AWS::Region
          - Effect: Allow
            Action:
              - eks:DescribeAddonVersions
              - eks:DescribeAddonConfiguration
              - eks:DescribeClusterVersions
              - ec2:DescribeSubnets
              - ec2:DescribeRouteTables
              - ec2:DescribeLaunchTemplateVersions
            Resource: '*'
          - Effect: Allow
            Action: iam:GetRole
            Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/*
          - Effect: Allow
            Action: ssm:GetParameter
            Resource:
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/eks/optimized-ami/*
              - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}::parameter/aws/service/bottlerocket/*
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query]
            Resource: !If [NewTable, !GetAtt Table.Arn, !Sub 'arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingTableName}']
          - Effect: Allow
            Action: cloudformation:DescribeStacks
            Resource: !Ref AWS::StackId

  ApplyPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Starts and follows executions. Attach it together with the plan policy.
      PolicyDocument:
        Version: '2012-10-17'
        Statement:
          - Effect: Allow
            Action: states:StartExecution
            Resource: !Ref StateMachine
          - Effect: Allow
            Action: [states:DescribeExecution, states:GetExecutionHistory]
            Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}:*

Outputs:
  StateMachineArn:
    Value: !Ref StateMachine
  TableName:
    Description: Outlives the stack. Give it to a new stack as ExistingTableName.
    Value: !If [NewTable, !Ref Table, !Ref ExistingTableName]
  TopicArn:
    Value: !Ref Topic
  PlanPolicyArn:
    Description: For eksr plan, status, history and export.
    Value: !Ref PlanPolicy
  ApplyPolicyArn:
    Description: For the other commands, together with PlanPolicyArn.
    Value: !Ref ApplyPolicy
